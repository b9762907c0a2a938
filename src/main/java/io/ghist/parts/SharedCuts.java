package io.ghist.parts;

import io.ghist.data.Absent;
import io.ghist.data.Unit;
import io.ghist.data.ValueType;
import io.ghist.index.Blanks;
import io.ghist.index.FeatureCuts;
import io.ghist.index.HistogramCuts;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts that can travel to another machine. They go as keys, since writing millions of them as JSON
 * takes longer than binning with them.
 */
public final class SharedCuts implements Serializable {
  private static final long serialVersionUID = 1;

  private transient HistogramCuts cuts;
  private transient @Nullable HistogramCuts byPosition;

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
    return feature.isCategorical()
        ? new FeatureCuts(name, feature.categories(), feature.otherBin().isPresent())
        : new FeatureCuts(name, feature.type(), feature.unit(), keys(feature));
  }

  private static long[] keys(FeatureCuts feature) {
    return feature.keysFor(feature.type().widest(), feature.unit());
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeObject(cuts.blanks().missing());
    out.writeObject(cuts.absent());
    out.writeInt(cuts.features().size());
    for (FeatureCuts feature : cuts.features()) {
      out.writeUnshared(feature.name());
      out.writeBoolean(feature.isCategorical());
      if (feature.isCategorical()) {
        out.writeUnshared(feature.categories().toArray(String[]::new));
        out.writeBoolean(feature.otherBin().isPresent());
      } else {
        out.writeObject(feature.type());
        out.writeObject(feature.unit());
        out.writeUnshared(keys(feature));
      }
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    Blanks blanks = Blanks.parse((String) in.readObject(), (Absent) in.readObject());
    List<FeatureCuts> features = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      String name = (String) in.readUnshared();
      features.add(
          in.readBoolean()
              ? new FeatureCuts(name, List.of((String[]) in.readUnshared()), in.readBoolean())
              : new FeatureCuts(
                  name,
                  (ValueType) in.readObject(),
                  (Unit) in.readObject(),
                  (long[]) in.readUnshared()));
    }
    cuts = new HistogramCuts(features, blanks);
  }
}
