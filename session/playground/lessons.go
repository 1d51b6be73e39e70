package playground

import _ "embed" // for the lessons' scripts

// Lesson is a script for the playground whose comments are its captions.
type Lesson struct {
	// Name is what `dowser play` takes in place of a file.
	Name   string
	Title  string
	Script string
}

var (
	//go:embed lessons/clicks.dowser
	clicksLesson string
	//go:embed lessons/drags.dowser
	dragsLesson string
	//go:embed lessons/failures.dowser
	failuresLesson string
)

// Lessons returns the lessons in the order in which to take them.
func Lessons() []Lesson {
	return []Lesson{
		{Name: "clicks", Title: "Clicks and forms", Script: clicksLesson},
		{Name: "drags", Title: "Hover menus and drags", Script: dragsLesson},
		{Name: "failures", Title: "Why clicks fail", Script: failuresLesson},
	}
}
