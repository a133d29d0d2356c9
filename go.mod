module github.com/intervalok/intervalok

go 1.26.0

require (
	github.com/robfig/cron/v3 v3.0.1
	golang.org/x/exp v0.0.0-20261121134650-e1094eeca1b5
)

require golang.org/x/sys v0.50.0
