package inpage

import "dowser/session/page"

// Node answers with a node itself, for CDP to hold a handle on.
func Node(node int32) Command { return command("nodeOf", node) }

// FrameElements lists the nodes that hold frames.
func FrameElements() Call[[]int32] { return call[[]int32]("frameElements") }

// MapFromFrame maps points in the viewport of a node's frame to this document's.
func MapFromFrame(owner int32, points []page.Point) Call[[]page.Point] {
	return call[[]page.Point]("mapFromFrame", owner, points)
}
