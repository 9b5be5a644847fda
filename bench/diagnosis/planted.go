// Runs with one fault planted, or none, and prints the runtime's own count of its collections.
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

var kept [][]byte
var sink []byte

func main() {
	scenario := os.Args[1]
	if scenario == "heap-too-small" {
		debug.SetGCPercent(3)
	}
	const length = 2 * time.Second
	for start, tick := time.Now(), 0; time.Since(start) < length; tick++ {
		wanted := 200000
		if scenario == "leak" {
			wanted = 50000 + int(400000*time.Since(start)/length)
		}
		for len(kept) < wanted {
			kept = append(kept, make([]byte, 100))
		}
		for i := 0; i < 1000; i++ {
			sink = make([]byte, 500)
		}
		if scenario == "explicit-gc" && tick%20 == 0 {
			runtime.GC()
		}
		if scenario != "heap-too-small" {
			time.Sleep(time.Millisecond)
		}
	}
	debug.SetGCPercent(-1)
	time.Sleep(200 * time.Millisecond)
	var counts runtime.MemStats
	runtime.ReadMemStats(&counts)
	fmt.Printf("own: %d collections, %.3f ms\n", counts.NumGC, float64(counts.PauseTotalNs)/1e6)
}
