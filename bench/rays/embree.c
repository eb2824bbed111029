/* Embree on one thread, with its default tree and its fastest test of a triangle. */
#define _POSIX_C_SOURCE 200809L

#include "side.h"

#include <math.h>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

static RTCScene build(RTCDevice device, const ens_buffer *positions, const ens_buffer *indices) {
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               positions->bytes, 0, sizeof(float[3]),
                               positions->size / sizeof(float[3]));
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices->bytes,
                               0, sizeof(uint32_t[3]), indices->size / sizeof(uint32_t[3]));
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    insist(rtcGetDeviceError(device) == RTC_ERROR_NONE, "build");
    return scene;
}

static void cast(void *scene, const start *line, double *distance) {
    const float *from = line->from, *way = line->direction;
    struct RTCRayHit query = {
        .ray = {from[0], from[1], from[2], 0, way[0], way[1], way[2], 0, INFINITY, .mask = ~0U},
        .hit.geomID = RTC_INVALID_GEOMETRY_ID};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene, &query, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#endif
    *distance = query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? -1 : query.ray.tfar;
}

int main(void) {
    ens_buffer positions = read_input("positions"), indices = read_input("indices");
    ens_buffer_repeat(&positions, 0, sizeof(float)); /* it reads a vertex as four floats */
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = NULL;
    double times[BUILDS];
    for (size_t i = 0; i < BUILDS; i++) {
        if (scene) rtcReleaseScene(scene);
        double began = milliseconds();
        scene = build(device, &positions, &indices);
        times[i] = milliseconds() - began;
    }
    printf("{\"build\": %f", median(times, BUILDS));
    time_answers("aimed", 1, cast, scene);
    time_answers("stray", 1, cast, scene);
    puts("}");
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    ens_buffer_free(&positions);
    ens_buffer_free(&indices);
    return 0;
}
