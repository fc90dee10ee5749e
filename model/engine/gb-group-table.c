#include "model/engine/gb-group-table.h"

#include "model/base/gb-platform.h"

void
gb_group_table_init (GbGroupTable *table, guint n_partials)
{
  *table = (GbGroupTable){ sizeof (GbGroup) + n_partials * sizeof (GbPartial), .slots = g_new0 (guint64, 1) };
}

void
gb_group_table_clear (GbGroupTable *table)
{
  g_clear_pointer (&table->groups, g_free);
  g_clear_pointer (&table->slots, g_free);
}

void
gb_group_table_empty (GbGroupTable *table)
{
  memset (table->slots, 0, (table->mask + 1) * sizeof (guint64));
  table->count = 0;
}

void
gb_group_table_reserve (GbGroupTable *table, guint32 count)
{
  const gsize needed = 2 * ((gsize) table->count + count);

  if (needed <= table->mask + 1)
    return;

  const gsize mask = ((gsize) 1 << g_bit_storage (needed - 1)) - 1;
  guint64 *slots = gb_platform_new_array (mask + 1, sizeof (guint64));

  for (const guint64 *old = table->slots; old <= table->slots + table->mask; old++)
    {
      gsize at = *old >> 32 & mask;

      while (*old != 0 && slots[at] != 0)
        at = (at + 1) & mask;
      slots[at] |= *old;
    }
  g_free (table->slots);
  table->slots = slots;
  table->mask = mask;
  table->groups = g_realloc_n (table->groups, (mask + 1) / 2, table->group_bytes);
}
