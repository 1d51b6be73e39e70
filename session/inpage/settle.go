package inpage

// BeginAction has a document follow the work that input sets off from now on.
func BeginAction() Command { return command("beginAction") }
