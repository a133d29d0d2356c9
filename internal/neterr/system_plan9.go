package neterr

// Plan 9 has no error numbers.
var systemErrors []error
