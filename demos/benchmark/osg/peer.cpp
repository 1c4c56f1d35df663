// A workload as an OpenSceneGraph graph, with one transform node for each object.
#include "peer.h"

#include <osg/FrameBufferObject>
#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osgUtil/SceneView>
#include <vector>

#include "states.h"

struct Graph {
    osg::ref_ptr<osgUtil::SceneView> view;
    osg::ref_ptr<osg::Group> root = new osg::Group;
    // The objects of each frame. One of these at a time is the root's child.
    std::vector<osg::ref_ptr<osg::Group>> groups;
    size_t objectsPerGroup = 0;
    std::vector<osg::MatrixTransform*> nodes;
};

namespace {

osg::Geometry* makeMesh(const Description& scene, size_t first) {
    auto* positions = new osg::Vec3Array;
    auto* normals = new osg::Vec3Array;
    auto* uvs = new osg::Vec2Array;
    for (size_t i = first; i < first + scene.boxVertices; i++) {
        const auto& [position, normal, uv] = scene.vertices[i];
        positions->push_back({position[0], position[1], position[2]});
        normals->push_back({normal[0], normal[1], normal[2]});
        uvs->push_back({uv[0], uv[1]});
    }
    auto* mesh = new osg::Geometry;
    mesh->setUseDisplayList(false);
    mesh->setUseVertexBufferObjects(true);
    mesh->setVertexArray(positions);
    mesh->setNormalArray(normals, osg::Array::BIND_PER_VERTEX);
    mesh->setTexCoordArray(0, uvs, osg::Array::BIND_PER_VERTEX);
    mesh->addPrimitiveSet(new osg::DrawElementsUShort(GL_TRIANGLES, scene.indices.size, scene.indices.start));
    return mesh;
}

void addNodes(Graph& graph, const Description& scene, States& states) {
    std::vector<osg::ref_ptr<osg::Geometry>> meshes;
    for (size_t first = 0; first < scene.vertices.size; first += scene.boxVertices) {
        meshes.emplace_back(makeMesh(scene, first));
    }
    std::vector<bool> hasChildren(scene.objects.size);
    for (size_t i = 0; i < scene.objects.size; i++) {
        if (scene.parents[i] != NO_PARENT) hasChildren[scene.parents[i]] = true;
    }
    for (size_t i = 0; i < scene.objects.size; i++) {
        if (i % graph.objectsPerGroup == 0) graph.groups.emplace_back(new osg::Group);
        osg::Group* group = graph.groups.back().get();
        auto* node =
            graph.nodes.emplace_back(new osg::MatrixTransform(osg::Matrix(scene.transforms[i].data())));
        (scene.parents[i] == NO_PARENT ? group : graph.nodes[scene.parents[i]])->addChild(node);
        // Children would inherit an inner node's state, so it goes on a group around the mesh alone.
        osg::Group* holder = node;
        if (hasChildren[i]) {
            holder = new osg::Group;
            node->addChild(holder);
        }
        holder->addChild(meshes[scene.objects[i].mesh]);
        (scene.uniform ? group : holder)->setStateSet(states.of(scene.objects[i]));
    }
}

// Everything is in view, so culling and fitting the depth range would only cost time.
osgUtil::SceneView* makeView(const Description& scene) {
    auto* view = new osgUtil::SceneView;
    view->setDefaults(osgUtil::SceneView::NO_SCENEVIEW_LIGHT);
    view->setCullingMode(osg::CullSettings::NO_CULLING);
    view->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    view->getState()->setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
    view->setViewport(0, 0, scene.pictureSize, scene.pictureSize);
    view->getCamera()->setDrawBuffer(GL_COLOR_ATTACHMENT0_EXT);
    view->getCamera()->setReadBuffer(GL_COLOR_ATTACHMENT0_EXT);
    view->setClearColor({0, 0, 0, 0});
    view->setProjectionMatrix(osg::Matrix(scene.projection.data()));
    view->setFrameStamp(new osg::FrameStamp);
    return view;
}

}  // namespace

Graph* peer_create(const Description* scene) {
    if (scene->vertexArrayObjects) {
        osg::DisplaySettings::instance()->setVertexBufferHint(osg::DisplaySettings::VERTEX_ARRAY_OBJECT);
    }
    auto* graph = new Graph;
    graph->objectsPerGroup = scene->objectsPerFrame;
    States states(*scene);
    addNodes(*graph, *scene, states);
    graph->root->addChild(graph->groups[0]);
    graph->root->setStateSet(states.global());
    graph->view = makeView(*scene);
    graph->view->setSceneData(graph->root);
    return graph;
}

void peer_draw(Graph* graph, const Step* step) {
    osg::Group* group = graph->groups[step->firstObject / graph->objectsPerGroup].get();
    if (graph->root->getChild(0) != group) graph->root->setChild(0, group);
    for (size_t i = 0; i < step->nodes.size; i++) {
        graph->nodes[step->nodes[i]]->setMatrix(osg::Matrix(step->transforms[i].data()));
    }
    graph->view->setViewMatrix(osg::Matrix(step->view.data()));
    graph->view->cull();
    graph->view->draw();
}
