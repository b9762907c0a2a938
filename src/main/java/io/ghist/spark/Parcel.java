package io.ghist.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;

/** Has a value travel by Java's serialisation under Kryo too, which cannot copy records. */
@DefaultSerializer(JavaSerializer.class)
final class Parcel<T extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1;

  final T content;

  Parcel(T content) {
    this.content = content;
  }
}
