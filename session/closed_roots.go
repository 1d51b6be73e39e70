package session

import (
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/internal/parallel"
)

// findClosedRoots hands the in-page script the closed shadow roots that it did
// not see being attached: those that the HTML parser made, and those that are
// older than an attached dowser. It reports whether there were any.
//
// Only CDP can reach them, and only through a snapshot that costs ten times as
// much as the document's HTML, so the HTML is counted first.
func (w *world) findClosedRoots(ctx context.Context, timeout time.Duration) (bool, error) {
	const group = "closed-roots"
	rd := w.renderer
	defer rd.post(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})

	var document evaluation
	err := w.evaluate(ctx, timeout, proto.RuntimeEvaluate{Expression: "document", UniqueContextID: w.unique, ObjectGroup: group}, &document)
	if err != nil {
		return false, err
	}
	var html proto.DOMGetOuterHTMLResult
	serialize := command{"DOM.getOuterHTML", map[string]any{"objectId": document.Result.ObjectID, "includeShadowDOM": true}}
	if err := rd.callWithin(ctx, timeout, serialize, &html); err != nil {
		return false, delivered(err)
	}
	present, known := strings.Count(html.OuterHTML, `<template shadowrootmode="closed"`), 0
	if present > 0 {
		known, err = w.ask(ctx, inpage.ClosedRootCount())
	}
	if err != nil || present <= known {
		return false, err
	}

	const snapshotFactor = 3
	var snapshot closedRootSnapshot
	if err := rd.callWithin(ctx, snapshotFactor*timeout, proto.DOMSnapshotCaptureSnapshot{ComputedStyles: []string{}}, &snapshot); err != nil {
		return false, delivered(err)
	}
	parallel.Each(snapshot.hosts(w.frame), func(_ int, host proto.DOMBackendNodeID) {
		_ = w.adoptRootOf(ctx, host, group) // not every candidate is a host, and a host may have gone
	})
	return true, nil
}

// closedRootSnapshot is the part of a DOM snapshot that shows which nodes are inside closed roots.
type closedRootSnapshot struct {
	Strings   []string
	Documents []struct {
		FrameID int
		Nodes   struct {
			ParentIndex    []int
			BackendNodeID  []proto.DOMBackendNodeID
			ShadowRootType struct{ Index, Value []int }
		}
	}
}

// hosts returns the nodes that may host a closed root. The snapshot is of the
// flat tree, with no node for a root, so those are the parents of what is in one.
func (s *closedRootSnapshot) hosts(frame proto.PageFrameID) []proto.DOMBackendNodeID {
	var hosts []proto.DOMBackendNodeID
	for _, document := range s.Documents {
		if s.Strings[document.FrameID] != string(frame) {
			continue
		}
		nodes, met := document.Nodes, map[int]bool{}
		for i, node := range nodes.ShadowRootType.Index {
			if parent := nodes.ParentIndex[node]; s.Strings[nodes.ShadowRootType.Value[i]] == "closed" && !met[parent] {
				met[parent] = true
				hosts = append(hosts, nodes.BackendNodeID[parent])
			}
		}
	}
	return hosts
}

func (w *world) adoptRootOf(ctx context.Context, host proto.DOMBackendNodeID, group string) error {
	var described proto.DOMDescribeNodeResult
	if err := w.renderer.call(ctx, proto.DOMDescribeNode{BackendNodeID: host}, &described); err != nil {
		return err
	}
	roots := described.Node.ShadowRoots
	if len(roots) == 0 || roots[0].ShadowRootType != proto.DOMShadowRootTypeClosed {
		return nil
	}
	var resolved proto.DOMResolveNodeResult
	resolve := proto.DOMResolveNode{BackendNodeID: roots[0].BackendNodeID, ExecutionContextID: w.context, ObjectGroup: group}
	if err := w.renderer.call(ctx, resolve, &resolved); err != nil {
		return err
	}
	return w.renderer.call(ctx, proto.RuntimeCallFunctionOn{
		FunctionDeclaration: inpage.AdoptRoot,
		ObjectID:            resolved.Object.ObjectID,
	}, nil)
}
