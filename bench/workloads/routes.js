// Shortest paths, JSON and regular expressions: work that makes V8 generate and replace code as it runs.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

const size = 40000;
const towns = Array.from({ length: size }, (_, id) => ({
  name: id.toString(36) + random(1e6).toString(16),
  roads: Array.from({ length: 5 }, () => ({ to: random(size), length: 1 + random(50) })),
}));

function distancesFrom(graph, start) {
  const distances = new Map();
  const queues = [[start]];
  for (let distance = 0; distance < queues.length; distance++) {
    for (const town of queues[distance] ?? []) {
      if (distances.has(town)) continue;
      distances.set(town, distance);
      for (const road of graph[town].roads) (queues[distance + road.length] ??= []).push(road.to);
    }
  }
  return [...distances.values()];
}

const text = JSON.stringify(towns);
const graph = JSON.parse(text);
let total = 0;
for (let start = 0; start < 10; start++) total += distancesFrom(graph, start).reduce((sum, each) => sum + each);
console.log(total, text.match(/[a-f]{2}\d+/g).length, graph.map((town) => town.name).sort()[size / 2]);
