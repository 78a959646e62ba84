#include "core/tables/query.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <span>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

constexpr std::uint32_t kRowsPerReport = 1U << 14U;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

std::string rowText(const TableSpec& table, const RowView& view) {
  std::string text;
  for (const Column& column : table.columns) (text += column.cell(view).text) += '\n';
  return lowered(text);
}

/// A merge sort that leaves alone what is in place already, since texts often come nearly in order.
template <class Less>
void sortNearlySorted(std::span<std::uint32_t> items, Less isLess, unsigned threads = 1) {
  constexpr std::size_t kFew = 16;
  if (items.size() <= kFew) {
    std::ranges::stable_sort(items, isLess);
    return;
  }
  const std::array halves{items.first(items.size() / 2), items.subspan(items.size() / 2)};
  parallelFor(2, threads, [&](std::size_t half) { sortNearlySorted(halves.at(half), isLess); });
  std::inplace_merge(std::ranges::upper_bound(halves[0], halves[1].front(), isLess), halves[1].begin(),
                     std::ranges::lower_bound(halves[1], halves[0].back(), isLess), isLess);
}

/// Replaces each code by the place of its text among all the distinct texts.
void rankByText(BigVector<std::int64_t>& codes, const std::vector<std::string>& texts, Progress* progress) {
  std::vector<std::uint32_t> byText(texts.size());
  std::iota(byText.begin(), byText.end(), 0);
  const auto isLess = [&](std::uint32_t a, std::uint32_t b) { return naturalLess(texts[a], texts[b]); };
  sortNearlySorted(byText, isLess, 0);
  reportProgress(progress, 3, 4);
  std::vector<std::uint32_t> ranks(texts.size());
  for (std::uint32_t rank = 0; rank < byText.size(); ++rank) ranks[byText[rank]] = rank;
  for (std::int64_t& code : codes) code = ranks[static_cast<std::size_t>(code)];
}

/// Equal cells get one number, which indexes `texts`.
BigVector<std::int64_t> numberCells(const Column& column, std::span<const std::uint32_t> rows, RowView view,
                                    std::vector<std::string>& texts, Progress* progress) {
  BigVector<std::int64_t> numbers;
  numbers.reserve(rows.size());
  absl::flat_hash_map<std::string, std::uint32_t> known;
  for (const std::uint32_t row : rows) {
    if (numbers.size() % kRowsPerReport == 0)
      reportProgress(progress, static_cast<double>(numbers.size()), 2 * static_cast<double>(rows.size()));
    view.row = row;
    const auto [entry, added] =
        known.try_emplace(column.cell(view).text, static_cast<std::uint32_t>(texts.size()));
    if (added) texts.push_back(entry->first);
    numbers.push_back(entry->second);
  }
  return numbers;
}

/// Replaces codes by numbers from 0, and returns the first row that has each.
std::vector<std::uint32_t> renumber(BigVector<std::int64_t>& codes, std::span<const std::uint32_t> rows) {
  std::vector<std::uint32_t> numberOf;
  std::vector<std::uint32_t> firstRows;
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const auto code = static_cast<std::size_t>(codes[index]);
    if (code >= numberOf.size()) numberOf.resize(2 * code + 1, kNoEvent);
    if (numberOf[code] == kNoEvent) {
      numberOf[code] = static_cast<std::uint32_t>(firstRows.size());
      firstRows.push_back(rows[index]);
    }
    codes[index] = numberOf[code];
  }
  return firstRows;
}

BigVector<std::int64_t> sortCodes(const Narrator& narrator, const Column& column,
                                  std::span<const std::uint32_t> rows, EventId passed, Progress* progress) {
  std::vector<std::string> texts;
  if (!column.code) {
    BigVector<std::int64_t> numbers = numberCells(column, rows, {narrator, 0, passed}, texts, progress);
    rankByText(numbers, texts, progress);
    return numbers;
  }
  BigVector<std::int64_t> codes(rows.size());
  parallelFor(rows.size() / kRowsPerReport + 1, 0, [&](std::size_t block) {
    reportProgress(progress, 1, 2);
    for (std::size_t index = block * kRowsPerReport;
         index < std::min((block + 1) * kRowsPerReport, rows.size()); ++index)
      codes[index] = column.code({narrator, rows[index], passed});
  });
  if (column.codeSorts) return codes;
  const std::vector<std::uint32_t> firstRows = renumber(codes, rows);
  texts.resize(firstRows.size());
  parallelFor(texts.size(), 0, [&](std::size_t index) {
    texts[index] = column.cell({narrator, firstRows[index], passed}).text;
  });
  rankByText(codes, texts, progress);
  return codes;
}

/// A stable radix sort: comparing ten million rows would take over a second.
void sortByCodes(std::vector<std::uint32_t>& rows, BigVector<std::int64_t> codes) {
  if (std::ranges::is_sorted(codes)) return;

  const auto [least, most] = std::ranges::minmax(codes);
  const auto above = [base = static_cast<std::uint64_t>(least)](std::int64_t code) {
    return static_cast<std::uint64_t>(code) - base;
  };
  std::vector<std::uint32_t> spareRows(rows.size());
  BigVector<std::int64_t> spareCodes;
  const auto bits = static_cast<unsigned>(std::bit_width(above(most)));
  // Codes that lie close together take one pass.
  const unsigned digitBits = above(most) < rows.size() ? bits : 11;
  for (unsigned shift = 0; shift < bits; shift += digitBits) {
    const bool isLast = shift + digitBits >= bits;
    if (!isLast) spareCodes.resize(rows.size());
    const auto digit = [&](std::int64_t code) { return above(code) >> shift & ((1U << digitBits) - 1); };
    std::vector<std::uint32_t> next(1U << digitBits);
    for (const std::int64_t code : codes) ++next[digit(code)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const std::uint32_t place = next[digit(codes[index])]++;
      spareRows[place] = rows[index];
      if (!isLast) spareCodes[place] = codes[index];
    }
    rows.swap(spareRows);
    codes.swap(spareCodes);
  }
}

/// Which rows of a table lie in a scope. Any thread may ask.
class RowTest {
 public:
  RowTest(const Narrator& narrator, const TableSpec& table, const Scope& scope)
      : narrator_(narrator),
        run_(narrator.run()),
        table_(table),
        scope_(scope),
        events_(narrator, scope),
        byFields_(table.name == "events") {}

  std::uint32_t blocks() const {
    return (end() - std::min(begin(), end()) + kRowsPerReport - 1) / kRowsPerReport;
  }

  template <class Visit>
  void visitBlock(std::uint32_t block, const Visit& visit) const {
    const std::uint32_t first = begin() + block * kRowsPerReport;
    for (std::uint32_t row = first, past = std::min(first + kRowsPerReport, end()); row < past; ++row) {
      if (table_.lists ? coversEvent(row) : coversFinding(row)) visit(row);
    }
  }

 private:
  std::uint32_t begin() const { return table_.lists ? events_.begin() : 0; }
  std::uint32_t end() const {
    return table_.lists ? events_.end() : static_cast<std::uint32_t>(run_.trace().findings.size());
  }

  bool hasWords(std::uint32_t row, OpId op) const {
    return events_.words().empty() ||
           events_.words().matches(op,
                                   rowText(table_, {narrator_, row, std::min(scope_.passed, run_.size())}));
  }

  bool coversFinding(std::uint32_t row) const {
    const EventId anchor = run_.anchorOf(row);
    const OpId op = anchor == kNoEvent ? run_.trace().findings[row].fact.op : run_[anchor].op;
    const bool inTime = anchor == kNoEvent ? events_.end() == run_.size()
                                           : anchor >= events_.begin() && anchor < events_.end();
    return inTime && (scope_.op == kNoOp || op == scope_.op) && hasWords(row, op);
  }

  bool coversEvent(EventId id) const {
    return table_.lists(run_, id) &&
           (byFields_ ? events_.covers(id) : events_.coversOperation(id) && hasWords(id, run_[id].op));
  }

  const Narrator& narrator_;
  const Run& run_;
  const TableSpec& table_;
  const Scope& scope_;
  ScopeTest events_;
  bool byFields_;
};

}  // namespace

ScopeTest::ScopeTest(const Narrator& narrator, const Scope& scope)
    : run_(&narrator.run()),
      begin_(scope.from == 0 ? 0 : narrator.run().at(scope.from - 1).passed()),
      end_(std::min(narrator.run().at(scope.to).passed(), scope.passed)),
      op_(scope.op),
      words_(narrator, scope.words) {}

bool ScopeTest::coversOperation(EventId id) const {
  return op_ == kNoOp || is((*run_)[id].kind, KindRow::outage) || concerns(*run_, id, op_);
}

void forEachRow(const Narrator& narrator, const TableSpec& table, const Scope& scope, Progress* progress,
                const std::function<void(std::uint32_t)>& visit) {
  const RowTest test(narrator, table, scope);
  for (std::uint32_t block = 0; block < test.blocks(); ++block) {
    reportProgress(progress, block, test.blocks());
    test.visitBlock(block, visit);
  }
}

std::vector<std::uint32_t> queryRows(const Narrator& narrator, const TableSpec& table, const Scope& scope,
                                     std::optional<Order> order, Progress* progress) {
  const RowTest test(narrator, table, scope);
  std::vector<std::vector<std::uint32_t>> blocks(test.blocks());
  std::atomic<std::uint32_t> begun = 0;
  parallelFor(blocks.size(), 0, [&](std::size_t block) {
    reportProgress(progress, begun++, test.blocks());
    test.visitBlock(static_cast<std::uint32_t>(block),
                    [&](std::uint32_t row) { blocks[block].push_back(row); });
  });
  std::vector<std::uint32_t> rows;
  rows.reserve(
      std::transform_reduce(blocks.begin(), blocks.end(), std::size_t{0}, std::plus(), std::ranges::size));
  for (const std::vector<std::uint32_t>& block : blocks) rows.insert(rows.end(), block.begin(), block.end());
  if (!order || order->column >= table.columns.size()) return rows;
  sortByCodes(rows, sortCodes(narrator, table.columns[order->column], rows,
                              std::min(scope.passed, narrator.run().size()), progress));
  if (order->descending) std::ranges::reverse(rows);
  return rows;
}

bool naturalLess(std::string_view a, std::string_view b) {
  const auto [inA, inB] = std::ranges::mismatch(a, b);
  if (inA == a.end() || inB == b.end()) return inB != b.end();
  // Of two numbers that agree so far, the longer is the larger.
  const auto digitsA = std::find_if_not(inA, a.end(), isDigit) - inA;
  const auto digitsB = std::find_if_not(inB, b.end(), isDigit) - inB;
  const bool inNumber = (digitsA > 0 && digitsB > 0) || (inA != a.begin() && isDigit(*(inA - 1)));
  if (inNumber && digitsA != digitsB) return digitsA < digitsB;
  return static_cast<unsigned char>(*inA) < static_cast<unsigned char>(*inB);
}

}  // namespace idem
