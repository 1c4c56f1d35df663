// The interface that src/peers/osg.rs calls. The types there mirror these.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

template <class T>
struct Span {
    const T* start;
    size_t size;

    const T& operator[](size_t index) const { return start[index]; }
};

// By columns, which is how OpenSceneGraph lays its own out in memory.
using Matrix = std::array<float, 16>;

constexpr uint32_t NO_PARENT = UINT32_MAX;

// In OpenGL's constants.
struct State {
    uint32_t source, target, compare;
    bool blend, depthWrite, cull, offset;
};

struct Vertex {
    float position[3], normal[3], uv[2];
};

struct Object {
    uint8_t state, texture, mesh, material;
};

struct Description {
    Span<State> states;
    Span<std::array<float, 4>> materials;
    Span<Vertex> vertices;
    Span<uint16_t> indices;
    Span<uint8_t> texels;
    Span<Object> objects;
    Span<uint32_t> parents;
    Span<Matrix> transforms;
    Matrix projection;
    size_t objectsPerFrame, boxVertices;
    uint32_t textureSize, pictureSize;
    float polygonOffset;
    bool uniform, keepOrder, fixedFunction, vertexArrayObjects;
};

struct Step {
    size_t firstObject;
    Matrix view;
    Span<uint32_t> nodes;
    Span<Matrix> transforms;
};

struct Graph;

// Needs a current compatibility context. The graph is never freed: tearing it down takes time that is
// quadratic in the number of a mesh's parents.
extern "C" Graph* peer_create(const Description* scene);

// Moves the nodes, then culls and draws into the bound framebuffer.
extern "C" void peer_draw(Graph* graph, const Step* step);
