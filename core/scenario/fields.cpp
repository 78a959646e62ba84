#include "core/scenario/fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "core/scenario/conditions.h"
#include "core/scenario/payload_reader.h"

namespace idem {
namespace {

const toml::table& defaultsOf(Section section) {
  static const std::vector<toml::table> defaults = [] {
    std::vector<toml::table> tables;
    for (const Section each : kAll<Section>) {
      std::string text;
      for (const Setting& setting : settingsOf(each)) {
        if (!setting.fallback.empty()) text += fmt::format("{} = {}\n", setting.key, setting.fallback);
      }
      tables.push_back(toml::parse(text));
    }
    return tables;
  }();
  return defaults[static_cast<std::size_t>(section)];
}

Micros readDuration(const toml::node& node) {
  if (const auto* text = node.as_string()) return parseDuration(text->get());
  const std::optional<double> number = node.value<double>();
  if (!node.is_number()) refuse("expected a duration in quotes, such as \"200ms\"");
  if (number != 0.0) refuse("{0} needs a unit, as in \"{0}ms\" or \"{0}s\"", number.value_or(1));
  return 0;
}

double readProbability(const toml::node& node) {
  double chance = node.value<double>().value_or(NAN);
  if (const auto* source = node.as_string()) {
    const std::string plain = withPlainSpaces(source->get());
    const std::string_view text = trimmed(plain);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), chance);
    const std::string_view rest = trimmed({end, text.end()});
    if (rest.starts_with(',')) refuse("\"{}\" has a comma; use a point for decimals", text);
    if (error != std::errc{} || !(rest.empty() || rest == "%")) chance = NAN;
    if (rest == "%") chance /= 100;
  }
  if (std::isnan(chance) || chance < 0 || chance > 1) {
    refuse("expected a probability from 0 to 1, such as 0.1, or a percentage in quotes, such as \"10%\"");
  }
  return chance;
}

Latency readLatency(const toml::node& node) {
  if (const toml::table* normal = node.as_table()) {
    for (const auto& [key, value] : *normal) {
      if (key != "mean" && key != "sd")
        refuse("unknown key \"{}\"; a normal latency has \"mean\" and \"sd\"", key.str());
    }
    if (normal->size() != 2) refuse("a normal latency needs both \"mean\" and \"sd\"");
    return {true, readDuration(normal->at("mean")), readDuration(normal->at("sd"))};
  }
  const std::string_view text = node.value_or(std::string_view{});
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {false, readDuration(node), 0};
  if (text.substr(dots).starts_with("...")) refuse("a range has two dots, as in \"5ms..50ms\"");
  const Micros least = parseDuration(text.substr(0, dots));
  const Micros most = parseDuration(text.substr(dots + 2));
  if (most < least) refuse("the range \"{}\" ends before it begins", text);
  return {false, least, most - least};
}

const toml::array& readList(const toml::node& node) {
  if (!node.is_array()) refuse("expected a list in square brackets");
  return *node.as_array();
}

std::string readText(const toml::node& node) {
  if (!node.is_string()) refuse("expected text in quotes");
  return node.as_string()->get();
}

}  // namespace

Fields::Fields(Sheet sheet, const toml::node& table, Section section, std::string path, std::string name)
    : sheet_(sheet),
      table_(table.as_table()),
      section_(section),
      path_(std::move(path)),
      name_(std::move(name)) {
  if (!table_) refuseAt(lineOf(table), "{}: expected a table, written {}", path_, traitsOf(section).heading);
  const toml::key* firstUnknown = nullptr;
  for (const auto& [key, value] : *table_) {
    if (findSetting(section, key.str())) continue;
    if (!firstUnknown || key.source().begin < firstUnknown->source().begin) firstUnknown = &key;
  }
  if (firstUnknown) refuseUnknown(*firstUnknown);
}

void Fields::refuseUnknown(const toml::key& key) const {
  std::vector<std::string_view> known;
  for (const Setting& setting : settingsOf(section_)) known.push_back(setting.key);
  std::string advice = didYouMean(key.str(), known);
  if (section_ != Section::top && findSetting(Section::top, key.str()))
    advice = say("; move it above the first table");
  if (section_ == Section::send && key == "to") advice = say("; a send goes where its client or app does");
  for (const Section inner : {Section::delivery, Section::retry}) {
    if (findSetting(section_, nameOf(inner)) && findSetting(inner, key.str()))
      advice = say("; write {}.{}", nameOf(inner), key.str());
  }
  refuseAt(static_cast<int>(key.source().begin.line), "unknown key \"{}\"{}{}", shortened(key.str(), 60),
           path_.empty() ? "" : say(" in {}", path_), advice);
}

void Fields::checkConditions() const {
  for (const auto& [key, value] : *table_) {
    const std::optional<UnmetCondition> unmet =
        unmetCondition(*sheet_.document, *table_, section_, key.str());
    if (unmet && !unmet->refusal.empty()) refuseKey(key.str(), "{}", unmet->refusal);
  }
}

const toml::node* Fields::given(std::string_view key) const {
  const toml::node* own = table_->get(key);
  return own || !inherited_ ? own : inherited_->given(key);
}

std::string Fields::pathOf(std::string_view key) const {
  return path_.empty() || key.empty() ? path_ + std::string(key) : fmt::format("{}.{}", path_, key);
}

int Fields::line(std::string_view key) const {
  const toml::node* node = given(key);
  return std::max(1, lineOf(node ? *node : *table_));
}

const toml::node& Fields::value(std::string_view key) const {
  const toml::node* node = given(key);
  if (!node && sheet_.edition) node = (*sheet_.edition)["defaults"][nameOf(section_)][key].node();
  if (!node) node = defaultsOf(section_).get(key);
  if (!node) refuseKey("", "\"{}\" is missing. {}", key, findSetting(section_, key)->help);
  return *node;
}

std::string Fields::text(std::string_view key) const {
  return blame(key, [&] { return readText(value(key)); });
}

std::string Fields::textOr(std::string_view key, std::string_view fallback) const {
  return has(key) ? text(key) : std::string(fallback);
}

bool Fields::flag(std::string_view key) const {
  if (!value(key).is_boolean()) refuseKey(key, "expected true or false, without quotes");
  return value(key).as_boolean()->get();
}

std::int64_t Fields::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> number = wholeNumberOf(value(key));
  if (!number) refuseKey(key, "expected a whole number, such as 3");
  if (*number < least || *number > most) {
    refuseKey(key, "{} is out of range; it must be from {} to {}", grouped(*number), grouped(least),
              grouped(most));
  }
  return *number;
}

std::uint32_t Fields::limitOr(std::string_view key, std::int64_t least) const {
  return has(key) ? static_cast<std::uint32_t>(integer(key, least, limit::kCount)) : kUnlimited;
}

std::uint32_t Fields::thousandths(std::string_view key, std::int64_t most) const {
  const double number = numberOf(value(key)).value_or(NAN);
  if (std::isnan(number) || number < 0 || number > static_cast<double>(most))
    refuseKey(key, "expected a number from 0 to {}", grouped(most));
  const double rounded = std::round(number * 1000);
  if (std::abs(number * 1000 - rounded) > 1e-6) refuseKey(key, "{} is finer than a thousandth", number);
  return static_cast<std::uint32_t>(rounded);
}

Micros Fields::duration(std::string_view key) const {
  return blame(key, [&] { return readDuration(value(key)); });
}

Micros Fields::positiveDuration(std::string_view key) const {
  const Micros length = duration(key);
  if (length == 0) refuseKey(key, "must be longer than 0");
  return length;
}

double Fields::probability(std::string_view key) const {
  return blame(key, [&] { return readProbability(value(key)); });
}

Latency Fields::latency(std::string_view key) const {
  return blame(key, [&] { return readLatency(value(key)); });
}

Template Fields::pattern(std::string_view key) const {
  return blame(key, [&] { return Template::parse(text(key)); });
}

PayloadTemplate Fields::payload(std::string_view key) const {
  return blame(key, [&] { return readPayload(value(key)); });
}

std::vector<std::string> Fields::texts(std::string_view key) const {
  return blame(key, [&] {
    std::vector<std::string> all;
    for (const toml::node& node : readList(value(key))) all.push_back(readText(node));
    return all;
  });
}

std::vector<Micros> Fields::durations(std::string_view key) const {
  return blame(key, [&] {
    std::vector<Micros> all;
    for (const toml::node& node : readList(value(key))) all.push_back(readDuration(node));
    return all;
  });
}

std::size_t Fields::choiceIndex(std::string_view key) const {
  std::vector<std::string_view> names;
  for (const Choice& choice : findSetting(section_, key)->choices) names.push_back(choice.name);
  const std::string word = choiceSpelling(text(key));
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    refuseKey(key, "\"{}\" is not known{}", shortened(text(key), 60), didYouMean(word, names));
  return static_cast<std::size_t>(found - names.begin());
}

bool Fields::is(std::string_view key, std::string_view choice) const {
  return findSetting(section_, key)->choices[choiceIndex(key)].name == choice;
}

Fields Fields::table(std::string_view key) const {
  static const toml::table empty;
  return {sheet_, has(key) ? value(key) : empty, findSetting(section_, key)->nested, pathOf(key)};
}

std::vector<Fields> Fields::tables(std::string_view key) const {
  std::vector<Fields> all;
  if (!has(key)) return all;
  const Setting& setting = *findSetting(section_, key);
  const toml::node& node = value(key);
  if (setting.type == ValueType::tableList ? !node.is_array() : !node.is_table()) {
    refuseKey(key, "write each as {}", traitsOf(setting.nested).heading);
  }
  if (node.is_array()) {
    for (const toml::node& entry : *node.as_array())
      all.emplace_back(sheet_, entry, setting.nested, pathOf(key));
    return all;
  }
  for (const auto& [name, entry] : inFileOrder(*node.as_table())) {
    all.emplace_back(sheet_, *entry, setting.nested, fmt::format("{}.{}", pathOf(key), shortened(name, 60)),
                     std::string(name));
  }
  return all;
}

void checkName(std::string_view name) {
  const auto allowed = [](char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '-' || byte == '_' ||
           // Letters of any script, but not the UTF-8 blocks of signs, punctuation and emoji.
           (static_cast<unsigned char>(byte) >= 0x80 && !contains("\xC2\xE2\xF0", {&byte, 1}));
  };
  if (name.empty() || !std::ranges::all_of(name, allowed)) {
    refuse("the name \"{}\" may have only letters, digits, - and _", shortened(name, 60));
  }
}

}  // namespace idem
