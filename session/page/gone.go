package page

// Gone is the error for an element that is no longer in its document.
func (e Element) Gone() *Error {
	return e.Errorf(Stale, "has left the page").Advise("choose again from the new list")
}
