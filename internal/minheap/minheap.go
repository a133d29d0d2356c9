// Package minheap keeps the least element of a slice first. Unlike
// container/heap, it is typed and allocates nothing.
package minheap

// Init makes a heap of h.
func Init[T any](h []T, less func(a, b T) bool) {
	for i := len(h)/2 - 1; i >= 0; i-- {
		Fix(h, i, less)
	}
}

// Fix restores the heap after h[i] has grown.
func Fix[T any](h []T, i int, less func(a, b T) bool) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && less(h[child+1], h[child]) {
			child++
		}
		if !less(h[child], h[i]) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}
