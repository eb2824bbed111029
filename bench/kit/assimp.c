/* Assimp's side of the kit benchmark, with none of its steps after reading. See run.mjs. */
#define _POSIX_C_SOURCE 200809L

#include "base/math.h"
#include "rounds.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

static void *load_model(const char *path) {
    return (void *)aiImportFile(path, 0);
}

static void add_node(const struct aiScene *scene, const struct aiNode *node,
                     struct aiMatrix4x4 matrix, summary *sum) {
    aiMultiplyMatrix4(&matrix, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        sum->triangles += mesh->mNumFaces;
        for (unsigned j = 0; j < mesh->mNumVertices; j++) {
            struct aiVector3D point = mesh->mVertices[j];
            aiTransformVecByMatrix4(&point, &matrix);
            ens_bounds_add(&sum->bounds, (ens_vec3){point.x, point.y, point.z});
        }
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        add_node(scene, node->mChildren[i], matrix, sum);
    }
}

static summary summarize(const void *model) {
    const struct aiScene *scene = model;
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    summary sum = {.bounds = ENS_BOUNDS_EMPTY};
    add_node(scene, scene->mRootNode, identity, &sum);
    return sum;
}

static void free_model(void *model) {
    aiReleaseImport(model);
}

int main(int argc, char **argv) {
    return !time_rounds(argv + 1, (size_t)argc - 1);
}
