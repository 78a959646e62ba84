#include "core/plan/distinct_keys.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace idem {

namespace {

/// Whether a key can be read back into the numbers of its message.
bool namesItsMessage(const SendPlan& send) {
  const Template& key = send.messages.front().key;
  const auto isNumber = [](const Template::Part& part) {
    return part.placeholder == Placeholder::n || part.placeholder == Placeholder::i;
  };
  const auto isPlain = [&](const Template::Part& part) {
    return isNumber(part) || part.placeholder == Placeholder::literal;
  };
  const auto runTogether = [&](const Template::Part& part, const Template::Part& next) {
    return isNumber(part) &&
           (next.text.empty() || absl::ascii_isdigit(static_cast<unsigned char>(next.text.front())));
  };
  return send.messages.size() == 1 && key.uses(Placeholder::n) &&
         (send.size == 1 || key.uses(Placeholder::i)) && std::ranges::all_of(key.parts, isPlain) &&
         std::ranges::adjacent_find(key.parts, runTogether) == key.parts.end();
}

}  // namespace

void findDistinctKeys(Plan& plan) {
  // How each key begins, and its send. A GID stands in for a missing key.
  std::vector<std::pair<std::string_view, SendPlan*>> starts{{"msg_", nullptr}, {"rcp_", nullptr}};
  const auto add = [&](const Template& key, SendPlan* send) {
    if (key.parts.empty() || key.passesKeyOn()) return;
    const Template::Part& first = key.parts.front();
    starts.emplace_back(first.placeholder == Placeholder::literal ? first.text : std::string_view(), send);
  };
  for (SendPlan& send : plan.sends) {
    for (const MessagePlan& message : send.messages) add(message.key, &send);
  }
  for (const NodePlan& node : plan.nodes) {
    if (node.service.emit.channel != kNoStation) add(node.service.emit.key, nullptr);
    for (const CallPlan& call : node.service.calls) add(call.message.key, nullptr);
  }
  std::ranges::sort(starts);
  for (auto first = starts.begin(); first != starts.end();) {
    const auto end = std::find_if(first, starts.end(),
                                  [&](const auto& other) { return !other.first.starts_with(first->first); });
    if (SendPlan* send = first->second; send && end == first + 1)
      send->hasDistinctKeys = namesItsMessage(*send);
    first = end;
  }
}

}  // namespace idem
