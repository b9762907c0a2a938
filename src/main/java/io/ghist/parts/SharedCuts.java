package io.ghist.parts;

import static java.util.Objects.requireNonNull;

import io.ghist.format.CutsFile;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts that can travel to another machine, which they do as their JSON. */
public final class SharedCuts implements Serializable {
  private static final long serialVersionUID = 1;

  private transient HistogramCuts cuts;
  private transient @Nullable HistogramCuts byPosition;
  private byte @Nullable [] json;

  public SharedCuts(HistogramCuts cuts) {
    this.cuts = cuts;
  }

  public HistogramCuts get() {
    return cuts;
  }

  /** Returns the cuts of some of the features, in the order of their names. */
  public SharedCuts only(List<String> names) {
    List<FeatureCuts> kept = names.stream().map(name -> cuts.feature(cuts.indexOf(name))).toList();
    return kept.equals(cuts.features())
        ? this
        : new SharedCuts(new HistogramCuts(kept, cuts.blanks()));
  }

  /** Returns the cuts with feature i named "i", as element i of a vector is. */
  public synchronized HistogramCuts byPosition() {
    if (byPosition == null) {
      List<FeatureCuts> renamed = new ArrayList<>();
      for (FeatureCuts feature : cuts.features()) {
        renamed.add(rename(feature, Integer.toString(renamed.size())));
      }
      byPosition = new HistogramCuts(renamed, cuts.blanks());
    }
    return byPosition;
  }

  private static FeatureCuts rename(FeatureCuts feature, String name) {
    if (feature.name().equals(name)) {
      return feature;
    }
    if (feature.isCategorical()) {
      return new FeatureCuts(name, feature.categories(), feature.otherBin().isPresent());
    }
    long[] keys = feature.keysFor(feature.type().widest(), feature.unit());
    return new FeatureCuts(name, feature.type(), feature.unit(), keys);
  }

  private synchronized void writeObject(ObjectOutputStream out) throws IOException {
    if (json == null) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      CutsFile.write(cuts, text);
      json = text.toByteArray();
    }
    out.defaultWriteObject();
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    cuts = CutsFile.read(new ByteArrayInputStream(requireNonNull(json)), "the cuts");
    json = null;
  }
}
