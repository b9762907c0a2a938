package io.ghist;

import static io.ghist.index.GHistIndexMatrix.MISSING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ghist.compute.opencl.DeviceTable;
import io.ghist.compute.opencl.OpenClDevice;
import io.ghist.data.Column;
import io.ghist.data.ColumnType;
import io.ghist.data.DeviceBuffer;
import io.ghist.data.DeviceColumn;
import io.ghist.data.Table;
import io.ghist.index.DeviceIndex;
import io.ghist.index.GHistIndexMatrix;
import io.ghist.testing.Columns;
import io.ghist.testing.Indexes;
import io.ghist.testing.Samples;
import io.ghist.testing.TestDevices;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Test;

/** Input that already lies on a device, and an index that stays there. */
class DeviceMemoryTest {
  private final OpenClDevice device = TestDevices.openCl();
  private final GHist ghist = Samples.labelled(TestDevices.OPENCL).build();
  private final Table table = Samples.everyType(5001);

  @Test
  void residentInputGivesTheIndexOfHostInput() {
    try (DeviceTable resident = device.upload(Columns.inBatches(table, 999));
        GHistIndexMatrix expected = Samples.labelled(TestDevices.CPU).build().index(table);
        GHistIndexMatrix named = ghist.index(resident.table());
        GHistIndexMatrix auto =
            GHist.builder().label("y").weight("w").build().index(resident.table())) {
      assertThat(Indexes.contents(named)).isEqualTo(Indexes.contents(expected));
      assertThat(Indexes.contents(auto)).isEqualTo(Indexes.contents(expected));
    }
  }

  @Test
  void anIndexOnTheDeviceHasTheBytesOfOneOnTheHost() {
    try (DeviceTable resident = device.upload(table);
        GHistIndexMatrix expected = Samples.labelled(TestDevices.CPU).build().index(table);
        DeviceIndex fromHost = ghist.indexOnDevice(table);
        DeviceIndex fromDevice = ghist.indexOnDevice(resident.table(), expected.cuts())) {
      for (DeviceIndex index : List.of(fromHost, fromDevice)) {
        assertThat(index.cuts()).isEqualTo(expected.cuts());
        assertThat(index.hitCounts(3)).isEqualTo(expected.hitCounts(3));
        assertThat(readWithOpenCl(index)).isEqualTo(Indexes.bytes(expected));
      }
    }
  }

  @Test
  void theCallersOwnBufferCanBeTheInput() {
    float[] values = {-1, 30, 10, Float.NaN, 20};
    long flags = CL.CL_MEM_READ_ONLY | CL.CL_MEM_COPY_HOST_PTR;
    cl_mem memory =
        CL.clCreateBuffer(device.context(), flags, 4L * values.length, Pointer.to(values), null);
    try (DeviceBuffer buffer = device.wrap(memory)) {
      CL.clReleaseMemObject(memory);
      Column column =
          new DeviceColumn("x", ColumnType.FLOAT32, 4, buffer, 4, DeviceColumn.NO_NULLS);
      assertThat(Indexes.bins(GHist.builder(), Table.of(column))).containsExactly(2, 0, MISSING, 1);
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> new DeviceColumn("x", ColumnType.FLOAT32, 5, buffer, 4, DeviceColumn.NO_NULLS));
    }
  }

  @Test
  void useAfterCloseThrows() {
    DeviceTable resident = device.upload(table);
    DeviceIndex index = ghist.indexOnDevice(resident.table());
    DeviceBuffer bins = index.bins();
    index.close();
    resident.close();
    assertThatIllegalStateException().isThrownBy(index::bins);
    assertThatIllegalStateException()
        .isThrownBy(() -> bins.read(0, MemorySegment.ofArray(new byte[1])));
    assertThatIllegalStateException()
        .isThrownBy(() -> TestDevices.OPENCL.builder().build().index(resident.table()));
  }

  @Test
  void theCpuRefusesDeviceMemory() {
    GHist cpu = TestDevices.CPU.builder().build();
    try (DeviceTable resident = device.upload(table)) {
      assertThatThrownBy(() -> cpu.index(resident.table()))
          .hasMessageContaining("the input lies on");
      assertThatThrownBy(() -> cpu.indexOnDevice(table))
          .hasMessageContaining("cannot stay on device cpu");
    }
  }

  private byte[] readWithOpenCl(DeviceIndex index) {
    byte[] bytes = new byte[(int) index.indexBytes()];
    cl_mem bins = OpenClDevice.handle(index.bins());
    CL.clEnqueueReadBuffer(
        device.queue(), bins, true, 0, bytes.length, Pointer.to(bytes), 0, null, null);
    return bytes;
  }
}
