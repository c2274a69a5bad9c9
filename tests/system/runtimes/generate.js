// Makes V8 generate, discard and patch code in each of its compilers, and checks results known in closed form.
'use strict';
const assert = require('assert');
const { Worker, isMainThread, parentPort } = require('worker_threads');

function sumOfMultiples(factor, count) {
  const multiple = new Function('x', `return x * ${factor};`);
  let sum = 0;
  for (let i = 1; i <= count; i++) sum += multiple(i);
  return sum;
}

function checkFunctions() {
  for (let factor = 1; factor <= 200; factor++) {
    assert.strictEqual(sumOfMultiples(factor, 20000), factor * 10000 * 20001);
  }
}

function checkDeoptimisation() {
  const add = (a, b) => a + b;
  for (const [step, start, total] of [[1, 0, 200000], [0.5, 0, 100000], [2n, 0n, 400000n], ['', 'text', 'text']]) {
    let sum = start;
    for (let i = 0; i < 200000; i++) sum = add(sum, step);
    assert.strictEqual(sum, total);
  }
}

function checkPatterns() {
  const numbers = Array.from({ length: 10000 }, (_, i) => String(i).padStart(4, '0')).join(' ');
  for (let ending = 10; ending < 100; ending++) {
    assert.strictEqual(numbers.match(new RegExp(`\\b\\d\\d${ending}\\b`, 'g')).length, 100);
  }
}

// A module whose function f loads a word from its one page of memory and adds a constant.
function checkWebAssembly() {
  for (let constant = 0; constant < 20; constant++) {
    const module = new WebAssembly.Module(Uint8Array.of(
      0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 127, 1, 127, 3, 2, 1, 0, 5, 3, 1, 0, 1, 7, 5, 1, 1, 102, 0, 0,
      10, 12, 1, 10, 0, 32, 0, 40, 2, 0, 65, constant, 106, 11));
    const { f } = new WebAssembly.Instance(module).exports;
    assert.strictEqual(f(8), constant);
    assert.throws(() => f(65536), WebAssembly.RuntimeError);
  }
}

checkFunctions();
if (isMainThread) {
  new Worker(__filename).on('message', console.log);
  checkDeoptimisation();
  checkPatterns();
  checkWebAssembly();
} else {
  parentPort.postMessage('ok');
}
