// Each member's name says which of the mesh's arrays feeds it.
struct Vertex { position: vec4f, color: vec4f }
struct Varyings { position: vec4f, color: vec4f }

fn vertex(in: Vertex) -> Varyings {
    return Varyings(project(to_eye(in.position)), in.color);
}

fn fragment(in: Varyings) -> vec4f {
    return in.color;
}
