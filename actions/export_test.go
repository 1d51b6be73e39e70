package actions

// Step is the step that the row's parameters are bound to.
func (v Verb) Step() Step { return Step{Args: v.args} }

func (p Param) Add(value any) { p.add(value) }

func (p Param) Repeats() bool { return p.repeats() }
