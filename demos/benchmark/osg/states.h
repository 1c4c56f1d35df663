// The workloads' states as OpenSceneGraph state sets.
#pragma once

#include <algorithm>
#include <map>
#include <osg/BlendFunc>
#include <osg/Depth>
#include <osg/Light>
#include <osg/LightModel>
#include <osg/Material>
#include <osg/PolygonOffset>
#include <osg/State>
#include <osg/Texture2D>
#include <utility>

#include "peer.h"

constexpr char VERTEX_SHADER[] = R"(#version 120
uniform vec3 material;
varying vec3 colour;
varying vec2 uv;
void main() {
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
    float facing = dot(mat3(gl_ModelViewMatrix) * gl_Normal, vec3(0.36, 0.48, 0.8));
    colour = material * (0.25 + 0.75 * max(facing, 0.0));
    uv = gl_MultiTexCoord0.xy;
})";

constexpr char FRAGMENT_SHADER[] = R"(#version 120
uniform sampler2D image;
varying vec3 colour;
varying vec2 uv;
void main() { gl_FragColor = texture2D(image, uv) * vec4(colour, 1.0); })";

// Equal attributes and sets are shared, because OpenSceneGraph skips redundant state by pointer.
class States {
public:
    explicit States(const Description& description) : scene(description) {}

    // What all objects share.
    osg::StateSet* global() const {
        auto* set = new osg::StateSet;
        set->setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
        if (scene.keepOrder) set->setRenderBinDetails(1, "TraversalOrderBin");
        if (scene.fixedFunction) {
            addLighting(*set);
        } else {
            auto* program = new osg::Program;
            program->addShader(new osg::Shader(osg::Shader::VERTEX, VERTEX_SHADER));
            program->addShader(new osg::Shader(osg::Shader::FRAGMENT, FRAGMENT_SHADER));
            set->setAttribute(program);
        }
        return set;
    }

    osg::StateSet* of(Object object) {
        auto& set = sets[{object.state, object.material}];
        if (!set) {
            set = new osg::StateSet;
            set->setTextureAttribute(0, texture(object.texture));
            addMaterial(*set, object.material);
            addRaster(*set, scene.states[object.state]);
        }
        return set.get();
    }

private:
    template <class T>
    using Shared = std::map<std::pair<uint32_t, uint32_t>, osg::ref_ptr<T>>;
    template <class T>
    using ByIndex = std::array<osg::ref_ptr<T>, 256>;

    static void addLighting(osg::StateSet& set) {
        // The light stays with the eye, so it is placed once, while the model-view matrix is the identity.
        const osg::ref_ptr<osg::Light> light = new osg::Light;
        const osg::ref_ptr<osg::State> scratch = new osg::State;
        light->setPosition({0.36f, 0.48f, 0.8f, 0});
        light->setAmbient({0, 0, 0, 1});
        light->setDiffuse({0.75f, 0.75f, 0.75f, 1});
        light->apply(*scratch);
        auto* model = new osg::LightModel;
        model->setAmbientIntensity({0.25f, 0.25f, 0.25f, 1});
        set.setAttribute(model);
        set.setMode(GL_LIGHTING, osg::StateAttribute::ON);
        set.setMode(GL_LIGHT0, osg::StateAttribute::ON);
        set.setTextureMode(0, GL_TEXTURE_2D, osg::StateAttribute::ON);
    }

    osg::Texture2D* texture(uint8_t index) {
        auto& texture = textures[index];
        if (!texture) {
            auto* image = new osg::Image;
            image->allocateImage(scene.textureSize, scene.textureSize, 1, GL_RGBA, GL_UNSIGNED_BYTE);
            image->setInternalTextureFormat(GL_RGBA8);
            const size_t bytes = image->getImageSizeInBytes();
            std::copy_n(&scene.texels[index * bytes], bytes, image->data());
            texture = new osg::Texture2D(image);
            texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
            texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
            texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
        }
        return texture.get();
    }

    void addMaterial(osg::StateSet& set, uint8_t index) {
        const osg::Vec3 colour(scene.materials[index][0], scene.materials[index][1],
                               scene.materials[index][2]);
        if (scene.fixedFunction) {
            auto& material = materials[index];
            if (!material) material = new osg::Material;
            material->setAmbient(osg::Material::FRONT_AND_BACK, osg::Vec4(colour, 1));
            material->setDiffuse(osg::Material::FRONT_AND_BACK, osg::Vec4(colour, 1));
            set.setAttribute(material);
        } else {
            auto& uniform = uniforms[index];
            if (!uniform) uniform = new osg::Uniform("material", colour);
            set.addUniform(uniform);
        }
    }

    void addRaster(osg::StateSet& set, const State& state) {
        auto& depth = depths[{state.compare, state.depthWrite}];
        if (!depth)
            depth = new osg::Depth(static_cast<osg::Depth::Function>(state.compare), 0, 1, state.depthWrite);
        set.setAttribute(depth);
        if (state.blend) {
            auto& blend = blends[{state.source, state.target}];
            if (!blend) blend = new osg::BlendFunc(state.source, state.target);
            set.setAttributeAndModes(blend);
        }
        if (state.offset) set.setAttributeAndModes(offset);
        if (state.cull) set.setMode(GL_CULL_FACE, osg::StateAttribute::ON);
    }

    const Description& scene;
    const osg::ref_ptr<osg::PolygonOffset> offset = new osg::PolygonOffset(0, scene.polygonOffset);
    Shared<osg::StateSet> sets;
    Shared<osg::BlendFunc> blends;
    Shared<osg::Depth> depths;
    ByIndex<osg::Texture2D> textures;
    ByIndex<osg::Material> materials;
    ByIndex<osg::Uniform> uniforms;
};
