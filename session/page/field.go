package page

// Field is a text field with its real content. It is read only so that a secret
// can be masked where else it turns up, and is never shown.
type Field struct {
	Ref   Ref
	Label string
	// Param is the name under which a form sends it.
	Param   string
	Content string
	// Limit is the most characters that it takes, or 0.
	Limit int
}
