/* The editor inside a program of your own, with your vocabulary and your idea of files.
 *
 *     editor_host
 *
 * This one keeps bees. It registers a feature, a role and a kind of point, and its files are in
 * memory: it touches no disk, and prints each file that the editor saves. It has no kit, so its
 * hives show as stand-ins.
 */
#include <ensemble/editor.h>
#include <ensemble/platform.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The vocabulary. The one schema checks the level, and draws the inspector. ---- */

static const char hive_schema[] =
    "{\"type\": \"object\", \"title\": \"Hive\", \"x-icon\": \"flower\","
    " \"x-utility\": {\"family\": \"bees\"}, \"properties\": {"
    "  \"bees\": {\"type\": \"integer\", \"minimum\": 0, \"default\": 500},"
    "  \"temper\": {\"enum\": [\"calm\", \"cross\"], \"default\": \"calm\"},"
    "  \"forage\": {\"type\": \"string\", \"x-widget\": \"point\", \"x-kinds\": [\"blossom\"]}}}";

static bool add_vocabulary(ens_registry *registry, ens_report *report) {
    const char *swarm = "{\"label\": \"A large hive\", \"features\": {\"hive\": {\"bees\": 9000}}}";
    ens_feature_desc hive = {.name = "hive", .schema = hive_schema};
    return ens_register_feature(registry, &hive, report) &&
           ens_register_role(registry, "swarm", swarm, report) &&
           ens_register_kind(registry, ENS_POINT_KIND, "blossom", "{}", report);
}

/* ---- The files: one folder, "/", in memory. ---- */

enum { MOST_FILES = 32, LONGEST_NAME = 128 };

typedef struct memory_file {
    char name[LONGEST_NAME];
    char *bytes;
    size_t size;
    uint64_t version;
} memory_file;

typedef struct memory_folder {
    memory_file files[MOST_FILES];
    size_t count;
} memory_folder;

/* "" is the folder itself. */
static const char *name_of(const char *path) {
    while (path[0] == '/' || (path[0] == '.' && (path[1] == '/' || !path[1]))) path++;
    return path;
}

static memory_file *find_file(memory_folder *folder, const char *path) {
    for (size_t i = 0; i < folder->count; i++) {
        if (strcmp(folder->files[i].name, name_of(path)) == 0) return &folder->files[i];
    }
    return NULL;
}

static ens_file_status file_info(void *folder, const char *path, ens_file_info *info) {
    const memory_file *file = find_file(folder, path);
    if (file) *info = (ens_file_info){ENS_FILE_REGULAR, file->size, file->version};
    if (!name_of(path)[0]) *info = (ens_file_info){.kind = ENS_FILE_FOLDER};
    return file || !name_of(path)[0] ? ENS_FILE_OK : ENS_FILE_MISSING;
}

static ens_file_status read_file(void *folder, const char *path, void *bytes, size_t size) {
    const memory_file *file = find_file(folder, path);
    if (!file || size > file->size) return ENS_FILE_MISSING;
    memcpy(bytes, file->bytes, size);
    return ENS_FILE_OK;
}

static ens_file_status list_files(void *user, const char *path,
                                  void (*each)(void *listing, const char *name), void *listing) {
    const memory_folder *folder = user;
    if (name_of(path)[0]) return ENS_FILE_MISSING;
    for (size_t i = 0; i < folder->count; i++) each(listing, folder->files[i].name);
    return ENS_FILE_OK;
}

static ens_file_status keep_file(memory_folder *folder, const char *path, const void *bytes,
                                 size_t size) {
    const char *name = name_of(path);
    memory_file *file = find_file(folder, path);
    if (!name[0] || strchr(name, '/') || strlen(name) >= LONGEST_NAME) return ENS_FILE_DENIED;
    char *copy = file || folder->count < MOST_FILES ? malloc(size + 1) : NULL;
    if (!copy) return ENS_FILE_DISK_FULL;
    if (!file) {
        file = &folder->files[folder->count++];
        memcpy(file->name, name, strlen(name) + 1);
    }
    free(file->bytes);
    file->bytes = memcpy(copy, bytes, size);
    file->size = size;
    file->version++;
    return ENS_FILE_OK;
}

/* The save handler. */
static ens_file_status write_file(void *folder, const char *path, const void *bytes, size_t size) {
    ens_file_status status = keep_file(folder, path, bytes, size);
    if (status == ENS_FILE_OK && strstr(path, ".json")) {
        fwrite(bytes, 1, size, stdout);
        fflush(stdout);
    }
    return status;
}

static const char orchard[] =
    "{\n"
    "  \"name\": \"orchard\",\n"
    "  \"pieces\": [\n"
    "    { \"id\": \"old-hive\", \"at\": [-2, 0, 0], \"features\": { \"hive\": {} } },\n"
    "    { \"id\": \"new-hive\", \"at\": [2, 0, 0], \"role\": \"swarm\" }\n"
    "  ],\n"
    "  \"points\": [{ \"id\": \"apple\", \"at\": [0, 2, -4], \"kind\": \"blossom\" }]\n"
    "}\n";

int main(void) {
    ens_report report = {0};
    memory_folder folder = {0};
    ens_registry *registry = ens_registry_make(NULL);
    ens_editor_desc desc = {
        .load = {.path = "/orchard.json",
                 .registry = registry,
                 .env.files = {file_info, read_file, list_files, write_file, .user = &folder}}};

    bool is_ready = add_vocabulary(registry, &report) &&
                    keep_file(&folder, desc.load.path, orchard, strlen(orchard)) == ENS_FILE_OK;
    ens_editor *editor = is_ready ? ens_editor_make(&desc, &report) : NULL;
    bool has_run = editor && ens_run_window(ens_editor_app(editor), NULL, &report);

    for (size_t i = 0; i < report.count; i++) fprintf(stderr, "%s\n", report.problems[i].summary);
    ens_editor_free(editor);
    ens_registry_free(registry);
    for (size_t i = 0; i < folder.count; i++) free(folder.files[i].bytes);
    ens_report_free(&report);
    return !has_run;
}
