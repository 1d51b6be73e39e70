package inpage

// Node answers with a node itself, for CDP to hold a handle on.
func Node(node int32) Command { return command("nodeOf", node) }

// FrameElements lists the nodes that hold frames.
func FrameElements() Call[[]int32] { return call[[]int32]("frameElements") }
