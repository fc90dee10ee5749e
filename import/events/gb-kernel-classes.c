#include "import/events/gb-kernel-classes.h"

#include <string.h>

static const GbKernelClass classes[] = {
  [0x00] = { "EventTrace", GB_GUID_INIT (0x68fdd900, 0x4a3e, 0x11d1, 0x84f40000f80464e3) },
  [0x01] = { "DiskIo", GB_GUID_INIT (0x3d6fa8d4, 0xfe05, 0x11d0, 0x9dda00c04fd7ba7c) },
  [0x02] = { "PageFault", GB_GUID_INIT (0x3d6fa8d3, 0xfe05, 0x11d0, 0x9dda00c04fd7ba7c) },
  [0x03] = { "Process", GB_GUID_INIT (0x3d6fa8d0, 0xfe05, 0x11d0, 0x9dda00c04fd7ba7c) },
  [0x04] = { "FileIo", GB_GUID_INIT (0x90cbdc39, 0x4a3e, 0x11d1, 0x84f40000f80464e3) },
  [0x05] = { "Thread", GB_GUID_INIT (0x3d6fa8d1, 0xfe05, 0x11d0, 0x9dda00c04fd7ba7c) },
  [0x06] = { "TcpIp", GB_GUID_INIT (0x9a280ac0, 0xc8e0, 0x11d1, 0x84e200c04fb998a2) },
  [0x07] = { "Job" },
  [0x08] = { "UdpIp", GB_GUID_INIT (0xbf3a50c5, 0xa9c9, 0x4988, 0xa0052df0b7c80f80) },
  [0x09] = { "Registry", GB_GUID_INIT (0xae53722e, 0xc863, 0x11d2, 0x865900c04fa321a1) },
  [0x0a] = { "Debugger", GB_GUID_INIT (0x13976d09, 0xa327, 0x438c, 0x950b7f03192815c7) },
  [0x0b] = { "SystemConfig", GB_GUID_INIT (0x01853a65, 0x418f, 0x4f36, 0xaefcdc0f1d2fd235) },
  [0x0d] = { "Wnf" },
  [0x0e] = { "Pool", GB_GUID_INIT (0x0268a8b6, 0x74fd, 0x4302, 0x9dd06e8f1795c0cf) },
  [0x0f] = { "PerfInfo", GB_GUID_INIT (0xce1dbfb4, 0x137e, 0x4da6, 0x87b03f59aa102cbc) },
  [0x10] = { "Heap", GB_GUID_INIT (0x222962ab, 0x6180, 0x4b88, 0xa825346b75f2a24a) },
  [0x11] = { "Object", GB_GUID_INIT (0x89497f50, 0xeffe, 0x4440, 0x8cf2ce6b1cdcaca7) },
  [0x12] = { "Power", GB_GUID_INIT (0xe43445e0, 0x0903, 0x48c3, 0xb878ff0fccebdd04) },
  [0x13] = { "ModuleBoundary" },
  [0x14] = { "Image", GB_GUID_INIT (0x2cb15d1d, 0x5fc1, 0x11d2, 0xabe100a0c911f518) },
  [0x15] = { "Dpc" },
  [0x16] = { "CacheManager" },
  [0x17] = { "CriticalSection" },
  [0x18] = { "StackWalk", GB_GUID_INIT (0xdef2fe46, 0x7bd6, 0x4b80, 0xbd94f57fe20d0ce3) },
  [0x19] = { "Ums", GB_GUID_INIT (0x9aec974b, 0x5b8e, 0x4118, 0x9b923186d8002ce5) },
  [0x1a] = { "ALPC", GB_GUID_INIT (0x45d8cccd, 0x539f, 0x4b72, 0xa8b75c683142609a) },
  [0x1b] = { "SplitIo", GB_GUID_INIT (0xd837ca92, 0x12b9, 0x44a5, 0xad6a3a65b3578aa8) },
  [0x1c] = { "ThreadPool" },
  [0x1d] = { "Hypervisor" },
  [0x1e] = { "HypervisorX" },
};

const GbKernelClass *
gb_kernel_class_get (guint group)
{
  static const GbKernelClass unknown;

  return group < G_N_ELEMENTS (classes) ? &classes[group] : &unknown;
}

gboolean
gb_kernel_class_find_group (const GbGuid *guid, guint16 *group)
{
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (memcmp (classes[i].guid.bytes, guid->bytes, sizeof guid->bytes) == 0 && !gb_guid_is_zero (guid))
      {
        *group = (guint16) i;
        return TRUE;
      }
  return FALSE;
}
