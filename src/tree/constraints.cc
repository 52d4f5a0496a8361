#include "src/tree/constraints.h"

#include <algorithm>
#include <string>

#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

std::string WithoutSpaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
  return text;
}

std::vector<float> ParseDirections(const Setting& setting) {
  const std::string text = WithoutSpaces(setting.text);
  if (text.empty() || text == "()" || text == "[]") return {};
  const auto directions = ParseFloats(text);
  const auto is_valid = [](float sign) { return sign == 0 || sign == 1 || sign == -1; };
  if (!directions || !std::ranges::all_of(*directions, is_valid)) {
    setting.Require("a list of -1, 0 or 1 for each column, such as (1,0,-1)");
  }
  return *directions;
}

std::vector<std::vector<uint32_t>> ParseGroups(const Setting& setting) {
  const std::string text = WithoutSpaces(setting.text);
  size_t place = 0;
  const auto skip = [&](char c) {
    const bool is_next = place < text.size() && text[place] == c;
    if (is_next) ++place;
    return is_next;
  };
  const auto require = [&](bool is_met) {
    if (!is_met) setting.Require("lists of column numbers, such as [[0,1],[2,3,4]]");
  };
  const auto list_of = [&](auto read_item) {
    require(skip('['));
    // As in XGBoost, a comma may follow the last item.
    for (bool is_separated = true; !skip(']'); is_separated = skip(',')) {
      require(is_separated);
      read_item();
    }
  };
  std::vector<std::vector<uint32_t>> groups;
  list_of([&] {
    groups.emplace_back();
    list_of([&] {
      const size_t end = std::min(text.find_first_of(",]", place), text.size());
      const auto column = ParseNumber<uint32_t>(std::string_view(text).substr(place, end - place));
      require(column.has_value());
      groups.back().push_back(column.value_or(0));
      place = end;
    });
    std::ranges::sort(groups.back());
  });
  require(place == text.size());
  return groups;
}

}  // namespace

Constraints Constraints::Parse(Settings& settings) {
  Constraints constraints;
  if (const auto given = settings.Take("monotone_constraints")) {
    constraints.directions = ParseDirections(*given);
  }
  if (const auto given = settings.Take("interaction_constraints"); given && !given->text.empty()) {
    constraints.interaction_groups = ParseGroups(*given);
  }
  return constraints;
}

ParamTexts Constraints::Texts() const {
  ParamTexts texts;
  if (!directions.empty())
    texts.emplace_back("monotone_constraints", Concat("(", FloatsText(directions), ")"));
  if (!interaction_groups) return texts;
  std::string groups;
  for (const std::vector<uint32_t>& group : *interaction_groups) {
    std::string members;
    for (const uint32_t column : group) members += Concat(members.empty() ? "" : ",", column);
    groups += Concat(groups.empty() ? "[" : ",[", members, "]");
  }
  texts.emplace_back("interaction_constraints", Concat("[", groups, "]"));
  return texts;
}

std::vector<ColumnPolicy> Constraints::Policies(std::span<const uint32_t> ranks) const {
  if (directions.size() > ranks.size()) {
    Reject("monotone_constraints has ", directions.size(), " entries, but the data has ",
           ranks.size(), " columns");
  }
  for (const auto& group : interaction_groups.value_or(std::vector<std::vector<uint32_t>>())) {
    if (!group.empty() && group.back() >= ranks.size()) {
      Reject("interaction_constraints names column ", group.back(), ", but the data has ",
             ranks.size(), " columns");
    }
  }
  std::vector<ColumnPolicy> policies(ranks.size());
  for (size_t column = 0; column < ranks.size(); ++column) {
    policies[column] = {ranks[column], column < directions.size() ? directions[column] : 0};
  }
  return policies;
}

Constraints Constraints::Moved(std::span<const uint32_t> places) const {
  Constraints moved{{}, interaction_groups};
  for (const ColumnPolicy& policy : Policies(places)) {
    if (policy.direction == 0) continue;
    moved.directions.resize(places.size());
    moved.directions[policy.rank] = policy.direction;
  }
  if (!moved.interaction_groups) return moved;
  for (std::vector<uint32_t>& group : *moved.interaction_groups) {
    for (uint32_t& column : group) column = places[column];
    std::ranges::sort(group);
  }
  return moved;
}

}  // namespace reproboost
