// Both stages, for OpenGL and Vulkan. The includer supplies #version and any of:
// VERTEX, INSTANCED (per-object data from a buffer), ANYTEX (texture picked per instance).
#ifdef VULKAN
#extension GL_EXT_nonuniform_qualifier : enable
#endif

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec2 v_uv;
layout(location = 1) flat out vec4 v_colour;
layout(binding = 0, std140) uniform Frame { mat4 projection; };
#if defined(INSTANCED)
layout(location = 3) in mat3x4 world;
layout(location = 6) in vec4 material;
#elif defined(VULKAN)
layout(push_constant) uniform Object { mat3x4 world; vec4 material; };
#else
layout(location = 0) uniform mat3x4 world;
layout(location = 4) uniform vec4 material;
#endif

void main() {
    gl_Position = vec4(vec4(position, 1.0) * world, 1.0) * projection;
    float light = 0.25 + 0.75 * max(dot(vec4(normal, 0.0) * world, vec3(0.36, 0.48, 0.8)), 0.0);
    v_colour = vec4(material.rgb * light, material.a);
    v_uv = uv;
}

#else
layout(location = 0) in vec2 v_uv;
layout(location = 1) flat in vec4 v_colour;
layout(location = 0) out vec4 colour;
#if defined(VULKAN) && defined(ANYTEX)
layout(set = 1, binding = 0) uniform sampler2D images[64];
#define TEXEL texture(images[nonuniformEXT(int(v_colour.a))], v_uv)
#elif defined(VULKAN)
layout(set = 1, binding = 0) uniform sampler2D image;
#define TEXEL texture(image, v_uv)
#elif defined(ANYTEX)
uniform sampler2DArray images;
#define TEXEL texture(images, vec3(v_uv, v_colour.a))
#else
uniform sampler2D image;
#define TEXEL texture(image, v_uv)
#endif

void main() {
    colour = TEXEL * vec4(v_colour.rgb, 1.0);
}
#endif
