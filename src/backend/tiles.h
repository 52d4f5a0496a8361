#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/runtime/range.h"

namespace reproboost {

// A share of one node's rows, for one thread or one block of threads.
struct Tile {
  Range positions;
  size_t node;
};

// In order of node and position. Node has a member `positions`.
template <typename Node>
std::vector<Tile> TilesOf(std::span<const Node> nodes, size_t tile_rows) {
  std::vector<Tile> tiles;
  for (size_t node = 0; node < nodes.size(); ++node) {
    const Range positions = nodes[node].positions;
    for (size_t index = 0; index < positions.ChunkCount(tile_rows); ++index) {
      tiles.push_back({positions.Chunk(tile_rows, index), node});
    }
  }
  return tiles;
}

}  // namespace reproboost
