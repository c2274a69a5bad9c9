// Leans on Go's runtime: growing stacks, collection, preemption by signal, and faults that become panics.
package main

import (
	"fmt"
	"runtime"
)

type tree struct{ left, right *tree }

func grow(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{grow(depth - 1), grow(depth - 1)}
}

func (t *tree) size() int {
	if t == nil {
		return 0
	}
	return 1 + t.left.size() + t.right.size()
}

func faults(t *tree) (faulted bool) {
	defer func() { faulted = recover() != nil }()
	return t.left != nil
}

func main() {
	go func() {
		for {
		}
	}()
	sizes := make(chan int)
	for range 64 {
		go func() { sizes <- grow(14).size() }()
	}
	for range 64 {
		if size := <-sizes; size != 1<<14-1 {
			panic(size)
		}
	}
	runtime.GC()
	if !faults(nil) {
		panic("no fault")
	}
	fmt.Println("ok")
}
