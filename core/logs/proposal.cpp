#include "core/logs/proposal.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/logs/log_times.h"

namespace idem {

namespace {

constexpr std::uint32_t kRecordsLookedAt = 200;

/// "Request.orderID" as " request order id ".
std::string wordsOfName(const std::string& name) {
  std::string words = " ";
  for (char last = ' '; const char letter : name) {
    if (absl::ascii_isupper(letter) && absl::ascii_islower(last)) words += ' ';
    words += absl::ascii_isalnum(letter) ? absl::ascii_tolower(letter) : ' ';
    last = letter;
  }
  return words + ' ';
}

bool hasAnyOf(const std::string& name, std::initializer_list<std::string_view> parts) {
  const std::string words = wordsOfName(name);
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(words, part); });
}

template <class Test>
bool holdsAtTheStart(const LogRecords& records, const std::string& name, Test test) {
  const LogRecords::Field field = records.fieldNamed(name);
  for (std::uint32_t record = 0; record < std::min(records.size(), kRecordsLookedAt); ++record) {
    if (!test(records.cell(record, field))) return false;
  }
  return true;
}

void proposeTime(const LogRecords& records, LogSpec& spec) {
  const auto isNamedLikeTime = [](const std::string& name) {
    return hasAnyOf(name, {"time", "date", " ts ", " at "});
  };
  std::vector<std::string> names = records.fields;
  std::ranges::stable_partition(names, isNamedLikeTime);
  spec.time = names.front();
  for (const std::string& name : names) {
    for (const Micros unit : {Micros{0}, kSecond, kMillisecond, Micros{1}}) {
      TimeReader reader(unit);
      const auto isTime = [&](std::string_view text) {
        const std::optional<Micros> time = reader.read(text);
        return time && (unit == 0 || isLikelyDate(*time));
      };
      if (!holdsAtTheStart(records, name, isTime)) continue;
      spec.time = name;
      spec.unit = unit;
      return;
    }
  }
}

}  // namespace

LogProposal proposeColumns(const LogRecords& records) {
  LogProposal proposal;
  if (records.fields.empty()) return proposal;
  proposeTime(records, proposal.spec);
  std::vector<std::string> others = records.fields;
  std::erase(others, proposal.spec.time);

  for (const std::string_view sign :
       {"idempot", "dedup", " key ", " request id ", " message id ", " event id "}) {
    const auto key =
        std::ranges::find_if(others, [&](const std::string& name) { return hasAnyOf(name, {sign}); });
    if (key == others.end()) continue;
    proposal.key = fmt::format("{{payload.{}}}", *key);
    if (others.size() > 1) others.erase(key);
    break;
  }

  // What a fact is about, and what is done to it.
  std::erase_if(others, [&](const std::string& name) {
    return !holdsAtTheStart(records, name, [](std::string_view text) { return !text.empty(); });
  });
  const auto propose = [&](std::initializer_list<std::string_view> signs) {
    const auto found = std::ranges::find_if(others, [&](const std::string& name) {
      return hasAnyOf(name, signs) && !hasAnyOf(name, {" trace ", " span ", " request id "}) &&
             std::ranges::count(proposal.spec.fact, name) == 0;
    });
    if (found != others.end()) proposal.spec.fact.push_back(*found);
    return found != others.end();
  };
  if (!propose({" order ", " payment ", " invoice ", " transaction "}) && !propose({" id "})) propose({" "});
  propose({" action ", " operation ", " type ", " kind "});
  return proposal;
}

}  // namespace idem
