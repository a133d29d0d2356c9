package neterr

import "syscall"

// Here, syscall.ECONNREFUSED and its kin are numbers that Go made up, and that
// no socket returns. The real ones are named as in Microsoft's lists.
var systemErrors = []error{
	syscall.ECONNREFUSED, syscall.ECONNRESET, syscall.ECONNABORTED, syscall.EPIPE,
	syscall.WSAECONNRESET, syscall.WSAECONNABORTED, syscall.ERROR_BROKEN_PIPE, syscall.ERROR_NETNAME_DELETED,
	syscall.Errno(232),  // ERROR_NO_DATA, a pipe that is being closed
	syscall.Errno(1225), // ERROR_CONNECTION_REFUSED
	syscall.EADDRNOTAVAIL, syscall.ENETDOWN, syscall.EHOSTDOWN, syscall.ENOBUFS,
	syscall.Errno(10049), // WSAEADDRNOTAVAIL
	syscall.Errno(10050), // WSAENETDOWN
	syscall.Errno(10055), // WSAENOBUFS
	syscall.Errno(10064), // WSAEHOSTDOWN
	syscall.Errno(10051), // WSAENETUNREACH
	syscall.Errno(10052), // WSAENETRESET
	syscall.Errno(10060), // WSAETIMEDOUT, for which Timeout is false
	syscall.Errno(121),   // ERROR_SEM_TIMEOUT, the same from overlapped I/O
	syscall.Errno(10061), // WSAECONNREFUSED
	syscall.Errno(10065), // WSAEHOSTUNREACH
}
