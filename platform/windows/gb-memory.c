/* The heap of Windows already takes each large block from the system, and gives it back when it is freed. */
#include "model/base/gb-platform.h"
#include "platform/windows/gb-win32.h"

void *
gb_platform_new_array (gsize n_items, gsize item_size)
{
  return g_malloc0_n (MAX (n_items, 1), item_size);
}

void
gb_platform_tune_allocator (void)
{
}

void
gb_platform_keep_free_memory (void)
{
}

void
gb_platform_release_free_memory (void)
{
}

guint64
gb_platform_measure_memory (void)
{
  MEMORYSTATUSEX memory = { sizeof memory };

  return GlobalMemoryStatusEx (&memory) ? memory.ullTotalPhys : 0;
}
