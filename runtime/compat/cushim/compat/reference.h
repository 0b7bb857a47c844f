/* reference.h: texture and surface references, built on the objects that replaced them.
 *
 * cushim-cc turns `texture<float, 2> image;` into `__device__ cushim_texture<float, 2> image; CUSHIM_REFERENCE(image)`.
 * The host's copy of that variable holds the settings. Binding makes an object and copies its handle to the device's
 * copy, which is all that kernels read. As before, one reference is not for several host threads at once. */
#ifndef CUSHIM_COMPAT_REFERENCE_H
#define CUSHIM_COMPAT_REFERENCE_H

#include <limits.h>
#include <string.h>

namespace cushim
{
inline void restore_references();
inline void refresh_references();

/* A setting that takes effect when it is assigned, also after binding. */
template <class T> struct texture_setting {
    T value;

    __host__ __device__ operator T() const
    {
        return value;
    }

    T operator=(T wanted)
    {
        restore_references();
        value = wanted;
        refresh_references();
        return wanted;
    }

    T operator=(const texture_setting &other)
    {
        return *this = other.value;
    }
};

struct reference {
    unsigned long long object; /* 0 while unbound; first, so that its address is the variable's */
};
} // namespace cushim

struct surfaceReference : cushim::reference {
    cudaChannelFormatDesc channelDesc;
};

struct textureReference : cushim::reference {
    cushim::texture_setting<int> normalized, sRGB;
    cushim::texture_setting<cudaTextureFilterMode> filterMode, mipmapFilterMode;
    cushim::texture_setting<cudaTextureAddressMode> addressMode[3];
    cushim::texture_setting<unsigned> maxAnisotropy;
    cushim::texture_setting<float> mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    cudaChannelFormatDesc channelDesc;
    bool cushim_is_set_up;
};

template <class T, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct cushim_texture : textureReference {
};

template <class T, int Shape = cudaSurfaceType1D> struct cushim_surface : surfaceReference {
};

namespace cushim
{
/* What the host knows of one texture reference. All of them are in a list, from start-up on. */
class texture_binding
{
  public:
    template <class T, int Shape, cudaTextureReadMode Mode>
    texture_binding(cushim_texture<T, Shape, Mode> *variable, const char *name)
        : variable(variable), name(name), next(first()), read_mode(Mode), resource(), sampling(), offset(), object()
    {
        for (int axis = 0; axis < 3; axis++)
            variable->addressMode[axis].value = cudaAddressModeClamp;
        variable->channelDesc = cudaCreateChannelDesc<T>();
        variable->cushim_is_set_up = true;
        copy(&kept, variable);
        first() = this;
    }

    /* A surface needs no record. */
    texture_binding(surfaceReference *, const char *) : variable()
    {
    }

    ~texture_binding()
    {
        for (texture_binding **link = &first(); *link; link = &(*link)->next)
            if (*link == this) {
                *link = next;
                break;
            }
    }

    /* By its address or, as the oldest toolkits allowed, by its name. */
    static texture_binding *find(const void *symbol)
    {
        restore_references();
        for (texture_binding *each = first(); each; each = each->next)
            if (each->variable == symbol)
                return each;
        for (texture_binding *each = first(); each && symbol; each = each->next)
            if (strcmp(each->name, static_cast<const char *>(symbol)) == 0)
                return each;
        return 0;
    }

    static texture_binding *&first()
    {
        static texture_binding *list;
        return list;
    }

    cudaError_t bind(const cudaResourceDesc &wanted, size_t wanted_offset)
    {
        const cudaTextureDesc settings = current_settings();
        cudaTextureObject_t created;
        cudaError_t error = cudaCreateTextureObject(&created, &wanted, &settings, 0);
        if (error != cudaSuccess)
            return error;
        resource = wanted;
        sampling = settings;
        offset = wanted_offset;
        return publish(created);
    }

    /* Gives kernels another object, or none, once those that are running have finished with the old one. */
    cudaError_t publish(cudaTextureObject_t replacement)
    {
        cudaError_t error = cudaDeviceSynchronize();
        if (error != cudaSuccess)
            return error;
        if (object && object != replacement && is_alive())
            cudaDestroyTextureObject(object);
        variable->object = object = replacement;
        return cudaMemcpyToSymbol(static_cast<const void *>(variable), &object, sizeof object);
    }

    /* On the portable engine host and device share one copy, so a reset of the device wipes the settings too. */
    void restore()
    {
        if (!variable->cushim_is_set_up) {
            copy(variable, &kept);
            variable->object = 0;
        }
    }

    void refresh()
    {
        copy(&kept, variable);
        const cudaTextureDesc settings = current_settings();
        if (object && memcmp(&settings, &sampling, sizeof settings) != 0 && is_alive())
            bind(resource, offset);
    }

    textureReference *const variable;
    textureReference kept;
    const char *name;
    texture_binding *next;
    cudaTextureReadMode read_mode;
    cudaResourceDesc resource;
    cudaTextureDesc sampling;
    size_t offset;
    cudaTextureObject_t object;

  private:
    static void copy(void *to, const void *from)
    {
        memcpy(to, from, sizeof(textureReference));
    }

    /* A reset of the device ends the object, and clears the device's copy of the handle. */
    bool is_alive() const
    {
        cudaTextureObject_t published = 0;
        cudaMemcpyFromSymbol(&published, static_cast<const void *>(variable), sizeof published);
        return published == object;
    }

    cudaTextureDesc current_settings() const
    {
        cudaTextureDesc settings = cudaTextureDesc();
        for (int axis = 0; axis < 3; axis++)
            settings.addressMode[axis] = variable->addressMode[axis];
        settings.filterMode = variable->filterMode;
        settings.readMode = read_mode;
        settings.sRGB = variable->sRGB;
        settings.normalizedCoords = variable->normalized;
        settings.maxAnisotropy = variable->maxAnisotropy;
        settings.mipmapFilterMode = variable->mipmapFilterMode;
        settings.mipmapLevelBias = variable->mipmapLevelBias;
        settings.minMipmapLevelClamp = variable->minMipmapLevelClamp;
        settings.maxMipmapLevelClamp = variable->maxMipmapLevelClamp;
        return settings;
    }
};

inline void restore_references()
{
    for (texture_binding *each = texture_binding::first(); each; each = each->next)
        each->restore();
}

inline void refresh_references()
{
    for (texture_binding *each = texture_binding::first(); each; each = each->next)
        each->refresh();
}
} // namespace cushim

#define CUSHIM_REFERENCE(name) static cushim::texture_binding cushim_binding_of_##name(&name, #name);

#endif
