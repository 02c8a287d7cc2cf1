// Creates an OpenGL context through EGL's device platform, which needs no display server.
#include "suite/subjects/shader/gl.h"

#include "suite/platform/error.h"

#include <dlfcn.h>
#include <epoxy/egl.h>

enum { MAX_DEVICES = 32 };

// The library stays loaded, for libepoxy to use.
static bool load_library(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

// libepoxy aborts if a library that it needs is missing, so each one is loaded here first.
static bool load_libraries(bool is_es, GError **error) {
    if (!epoxy_has_egl())
        return error_set(
            error, ERROR_ENVIRONMENT,
            "cannot load libEGL.so.1, which shaders need; install the packages libegl1 "
            "and libgl1-mesa-dri");
    if (is_es ? load_library("libGLESv2.so.2")
              : load_library("libGL.so.1") || load_library("libOpenGL.so.0"))
        return true;
    return error_set(error, ERROR_ENVIRONMENT, "cannot load the %s library; install the package %s",
                     is_es ? "OpenGL ES" : "OpenGL", is_es ? "libgles2" : "libopengl0");
}

// Returns the number of devices, which is 0 if no driver provides the device extensions.
static EGLint query_devices(EGLDeviceEXT devices[MAX_DEVICES]) {
    static const char *const REQUIRED_EXTENSIONS[] = {
        "EGL_EXT_device_base", "EGL_EXT_platform_base", "EGL_EXT_platform_device"};
    for (size_t i = 0; i < G_N_ELEMENTS(REQUIRED_EXTENSIONS); i++)
        if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, REQUIRED_EXTENSIONS[i]))
            return 0;
    EGLint device_count = 0;
    return eglQueryDevicesEXT(MAX_DEVICES, devices, &device_count) ? device_count : 0;
}

static bool create_device_context(EGLDeviceEXT device, bool is_es) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (!display || !eglInitialize(display, nullptr, nullptr) ||
        !eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;
    // A driver returns its newest version that is compatible with the requested one.
    const EGLint context_attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, context_attributes);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

bool gl_create_context(bool is_es, bool use_gpu, GError **error) {
    // Disable llvmpipe's threads, since there is already one worker for each core.
    g_setenv("LP_NUM_THREADS", "0", TRUE);
    if (!load_libraries(is_es, error))
        return false;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint device_count = query_devices(devices);
    for (EGLint i = 0; i < device_count; i++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        bool is_software =
            extensions && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
        if (is_software != use_gpu && create_device_context(devices[i], is_es))
            return true;
    }
    return error_set(error, ERROR_ENVIRONMENT,
                     use_gpu ? "EGL found no GPU; install its driver (for AMD and Intel, the "
                               "packages libegl-mesa0 and libgl1-mesa-dri), or omit --device gpu"
                             : "EGL found no software renderer; install the packages libegl-mesa0 "
                               "and libgl1-mesa-dri, or try --device gpu");
}

GLuint gl_create_texture(unsigned unit, unsigned width, unsigned height, bool use_nearest_filter,
                         const void *texels) {
    GLuint texture_id;
    glGenTextures(1, &texture_id);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture_id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, (int)width, (int)height, 0, GL_RGBA, GL_FLOAT,
                 texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    use_nearest_filter ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    use_nearest_filter ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture_id;
}
