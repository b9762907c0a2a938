package io.ghist.format;

import io.ghist.data.Categories;
import io.ghist.data.HostColumn;
import io.ghist.data.Table;
import io.ghist.format.ArffHeader.Attribute;
import io.ghist.format.CsvColumn.Verdict;
import io.ghist.support.Job;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads dense ARFF files as one table: their rows as CSV, checked against their declarations. */
final class ArffFiles {
  private ArffFiles() {}

  static Table read(
      List<InputFile> files, String source, Arena arena, ReadOptions options, Job job) {
    List<ArffHeader> headers = files.stream().map(ArffHeader::read).toList();
    ArffHeader first = headers.getFirst();
    List<CsvLayout> parts = new ArrayList<>();
    Set<String> texts = new HashSet<>(options.categorical());
    Map<String, Set<String>> nominal = new HashMap<>();
    for (ArffHeader header : headers) {
      checkAlike(header, first);
      parts.add(header.layout());
      for (Attribute attribute : header.attributes()) {
        if (attribute.isText()) {
          texts.add(attribute.name());
        }
        if (!attribute.values().isEmpty() && !options.categorical().contains(attribute.name())) {
          nominal
              .computeIfAbsent(attribute.name(), _ -> new HashSet<>())
              .addAll(attribute.values());
        }
      }
    }
    List<String> names = first.layout().names();
    Spelling spelling = new Spelling(List.of("?"), options);
    return new TextColumns(parts, names, texts, spelling, source, arena, options, job)
        .table(
            names.size(),
            Table.Marks.NONE,
            verdict -> check(verdict, texts, nominal, source, options.advice()),
            options.warnings());
  }

  private static Verdict check(
      Verdict verdict,
      Set<String> texts,
      Map<String, Set<String>> nominal,
      String source,
      Advice advice) {
    if (!(verdict instanceof CsvColumn.Read(HostColumn column, _))
        || !(column.meaning() instanceof Categories categories)) {
      return verdict;
    }
    String name = column.name();
    Set<String> declared = texts.contains(name) ? nominal.get(name) : Set.of();
    return categories.texts().stream()
        .filter(text -> declared != null && !declared.contains(text))
        .min(Categories.UTF_8_ORDER)
        .<Verdict>map(
            text ->
                new CsvColumn.Refused(
                    "%s: column '%s' has %s, which its @attribute line does not allow; correct one of them%s"
                        .formatted(
                            source,
                            name,
                            Tokens.quote(Tokens.shorten(text)),
                            advice.otherwise(name))))
        .orElse(verdict);
  }

  private static void checkAlike(ArffHeader part, ArffHeader first) {
    for (int i = 0; i < Math.max(part.attributes().size(), first.attributes().size()); i++) {
      if (!describe(part, i).equals(describe(first, i))) {
        throw TableAssembler.mismatch(
            part.layout().file().path(),
            describe(part, i),
            first.layout().file().path(),
            describe(first, i));
      }
    }
  }

  private static String describe(ArffHeader header, int column) {
    if (column >= header.attributes().size()) {
      return "no further column";
    }
    Attribute attribute = header.attributes().get(column);
    return attribute.type() + " column '" + attribute.name() + "'";
  }
}
