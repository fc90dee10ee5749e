/* A hash table of groups: the rows that share a parent group and a key, with their partial results. */
#pragma once

#include "model/engine/gb-measure.h"

typedef struct
{
  gint64 key;
  guint32 parent;
  guint32 n_rows;
  guint32 first_row;
  guint32 first_child; /* these three once it is split; gb-groups.h */
  guint32 n_children;
  guint32 split : 30;
  guint32 idleness : 2;
  GbPartial partials[];
} GbGroup;

typedef struct
{
  gsize group_bytes;
  char *groups;
  guint32 count;
  guint64 *slots; /* half of a hash, and 1 + the index; twice as many as there is room for groups */
  gsize mask;
} GbGroupTable;

void gb_group_table_init (GbGroupTable *table, guint n_partials);
void gb_group_table_clear (GbGroupTable *table);
/* Removes all groups, and keeps the room. */
void gb_group_table_empty (GbGroupTable *table);
/* Makes room for @count more. It may move the groups. */
void gb_group_table_reserve (GbGroupTable *table, guint32 count);

static inline GbGroup *
gb_group_table_get (const GbGroupTable *table, guint32 index)
{
  return (GbGroup *) (table->groups + index * table->group_bytes);
}

static inline guint32
gb_group_hash (guint32 parent, gint64 key)
{
  const guint64 mixed = ((guint64) key + parent * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9)) *
                        G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (mixed ^ mixed >> 29) * G_GUINT64_CONSTANT (0x94d049bb133111eb) >> 32;
}

/* The slot that has the group, or the empty one where it belongs. */
static inline guint64 *
gb_group_table_probe (const GbGroupTable *table, guint32 hash, guint32 parent, gint64 key)
{
  for (gsize at = hash & table->mask;; at = (at + 1) & table->mask)
    {
      const guint64 slot = table->slots[at];

      if (slot == 0 || (slot >> 32 == hash && gb_group_table_get (table, (guint32) slot - 1)->key == key &&
                        gb_group_table_get (table, (guint32) slot - 1)->parent == parent))
        return &table->slots[at];
    }
}

/* Returns the group's index. There must be room for it, if it is new. */
static inline guint32
gb_group_table_add_hashed (GbGroupTable *table, guint32 hash, guint32 parent, gint64 key)
{
  guint64 *slot = gb_group_table_probe (table, hash, parent, key);

  if (*slot == 0)
    {
      GbGroup *group = gb_group_table_get (table, table->count);

      *group = (GbGroup){ key, parent };
      for (GbPartial *partial = group->partials; (char *) partial < (char *) group + table->group_bytes;
           partial++)
        *partial = (GbPartial){ 0 };
      *slot = (guint64) hash << 32 | ++table->count;
    }
  return (guint32) *slot - 1;
}

static inline guint32
gb_group_table_add (GbGroupTable *table, guint32 parent, gint64 key)
{
  return gb_group_table_add_hashed (table, gb_group_hash (parent, key), parent, key);
}

/* For groups that will be looked up: the slot of a later one, and one whose slot was fetched in that way. */
__attribute__ ((always_inline)) static inline void
gb_group_table_prefetch (const GbGroupTable *table, guint32 later_hash, guint32 soon_hash)
{
  const guint32 place = MAX ((guint32) table->slots[soon_hash & table->mask], 1);

  __builtin_prefetch (&table->slots[later_hash & table->mask]);
  __builtin_prefetch (gb_group_table_get (table, place - 1));
  __builtin_prefetch ((char *) gb_group_table_get (table, place) - 1);
}
