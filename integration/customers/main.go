// Customers is the scheduler of a product whose customers each have a schedule. They
// are rows in SQLite, and any number of these processes work on them. store.go has the
// table and its leases, and product.go has what the product's pages would call.
//
// This file stands in for the clock and the job, so that a test can run months in
// seconds. For each time that it reads from standard input, it does the work that is
// due, and prints each attempt and then "idle".
package main

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"time"
)

func open(path string) (store, error) {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)")
	if err == nil {
		_, err = db.Exec(table)
	}
	return store{db}, err
}

func main() {
	s, err := open(os.Args[1])
	in := bufio.NewScanner(os.Stdin)
	for err == nil && in.Scan() {
		var now time.Time
		if now, err = time.Parse(time.RFC3339, in.Text()); err != nil {
			break
		}
		err = s.work(func() time.Time { return now }, func(id string, slot time.Time, attempt int) error {
			fmt.Println(id, slot.Format(time.RFC3339), attempt)
			if in.Scan() && in.Text() == "ok" { // the test says how the job went
				return nil
			}
			return errors.New("the card was declined")
		})
		fmt.Println("idle")
	}
	if err != nil {
		log.Fatal(err)
	}
}
