#include "platform/headless.h"

#include "base/report.h"

#ifdef ENS_HAVE_EGL

#include "base/shared_library.h"

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define WHAT_TO_INSTALL "on Debian or Ubuntu, install libegl1, libegl-mesa0 and libgl1-mesa-dri"

enum { MOST_DEVICES = 8 };

struct ens_headless {
    ens_allocator alloc;
    EGLDisplay display;
    EGLContext context;
    void *(*get_proc)(const char *name);
    PFNEGLGETPLATFORMDISPLAYPROC get_display;
    PFNEGLINITIALIZEPROC initialize;
    PFNEGLBINDAPIPROC bind_api;
    PFNEGLCREATECONTEXTPROC create_context;
    PFNEGLDESTROYCONTEXTPROC destroy_context;
    PFNEGLMAKECURRENTPROC make_current;
    PFNEGLGETCURRENTCONTEXTPROC current_context;
};

static bool load_egl(ens_headless *egl) {
    static const char *const names[] = {"libEGL.so.1", "libEGL.so", NULL};
    const ens_shared_function functions[] = {
        {"eglGetProcAddress", &egl->get_proc},      {"eglGetPlatformDisplay", &egl->get_display},
        {"eglInitialize", &egl->initialize},        {"eglBindAPI", &egl->bind_api},
        {"eglCreateContext", &egl->create_context}, {"eglDestroyContext", &egl->destroy_context},
        {"eglMakeCurrent", &egl->make_current},     {"eglGetCurrentContext", &egl->current_context},
    };
    return ens_shared_library_load(names, functions, ENS_COUNT(functions));
}

/* A display is shared by the whole process, so it is never terminated. */
static bool try_platform(ens_headless *egl, EGLenum platform, void *native) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    egl->display = egl->get_display(platform, native, NULL);
    if (egl->display == EGL_NO_DISPLAY || !egl->initialize(egl->display, NULL, NULL) ||
        !egl->bind_api(EGL_OPENGL_ES_API)) {
        return false;
    }
    egl->context = egl->create_context(egl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (egl->context == EGL_NO_CONTEXT) return false;
    if (egl->make_current(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context)) return true;
    egl->destroy_context(egl->display, egl->context);
    return false;
}

/* Drivers other than Mesa's offer their devices one by one. */
static bool try_devices(ens_headless *egl) {
    union {
        void *found;
        PFNEGLQUERYDEVICESEXTPROC call;
    } query = {egl->get_proc("eglQueryDevicesEXT")};
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!query.found || !query.call(MOST_DEVICES, devices, &count)) return false;
    for (EGLint i = 0; i < count; i++) {
        if (try_platform(egl, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    }
    return false;
}

ens_headless *ens_headless_open(const ens_allocator *alloc, ens_report *report) {
    ens_headless *egl = ens_alloc_zeroed(alloc, 1, sizeof *egl);
    if (!egl) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    if (alloc) egl->alloc = *alloc;
    if (!load_egl(egl)) {
        ens_report_error(report, "no-graphics", NULL,
                         "pictures need the EGL library, which is missing; " WHAT_TO_INSTALL);
    } else if (try_platform(egl, EGL_PLATFORM_SURFACELESS_MESA, NULL) || try_devices(egl)) {
        return egl;
    } else {
        ens_report_error(report, "no-graphics", NULL,
                         "pictures need an OpenGL ES 3 driver, and EGL has none; " WHAT_TO_INSTALL);
    }
    ens_free(alloc, egl);
    return NULL;
}

void ens_headless_close(ens_headless *headless) {
    if (!headless) return;
    if (headless->current_context() == headless->context) {
        headless->make_current(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    headless->destroy_context(headless->display, headless->context);
    const ens_allocator alloc = headless->alloc;
    ens_free(&alloc, headless);
}

void *ens_headless_get_proc(void *headless, const char *name) {
    return headless ? ((ens_headless *)headless)->get_proc(name) : NULL;
}

#else

ens_headless *ens_headless_open(const ens_allocator *alloc, ens_report *report) {
    (void)alloc;
    ens_report_error(report, "no-graphics", NULL,
                     "this build has no EGL, so it cannot draw without a display");
    return NULL;
}

void ens_headless_close(ens_headless *headless) {
    (void)headless;
}

void *ens_headless_get_proc(void *headless, const char *name) {
    (void)headless;
    (void)name;
    return NULL;
}

#endif
