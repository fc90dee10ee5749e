/* Puts records of any size in time order, in bounded memory. Records of one time keep their order. Batches
 * are sorted on a worker, go to a scratch file, and are merged at the end. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  gint64 time_ns;
  guint32 size;
  guint16 type;
  guint16 detail;
  guint64 order; /* the caller's count of what came before it */
  guint8 data[]; /* aligned for any number */
} GbSortedRecord;

/* With the padding after it. */
static inline gsize
gb_sorted_record_measure (const GbSortedRecord *record)
{
  return sizeof *record + (record->size + (gsize) 7) / 8 * 8;
}

/* Records that lie end to end. Zeroed, it is empty. */
typedef struct
{
  guint8 *data;
  gsize size;
  gsize capacity;
} GbRecordBlock;

static inline void
gb_record_block_reserve (GbRecordBlock *block, gsize size)
{
  if (G_LIKELY (size <= block->capacity))
    return;
  block->capacity = MAX (size, 2 * block->capacity);
  block->data = g_realloc (block->data, block->capacity);
}

static inline GbSortedRecord *
gb_record_block_get (const GbRecordBlock *block, gsize offset)
{
  return (gpointer) (block->data + offset);
}

typedef struct GbRecordSorter GbRecordSorter;

GbRecordSorter *gb_record_sorter_new (void);
void gb_record_sorter_free (GbRecordSorter *sorter);

/* The time is within GB_TIME_LIMIT of 0. @data has the size of @head. */
void gb_record_sorter_add (GbRecordSorter *sorter, const GbSortedRecord *head, const void *data);
/* Gives each record once, valid until the next call, then NULL. None is added after the first call. */
const GbSortedRecord *gb_record_sorter_next (GbRecordSorter *sorter);
gboolean gb_record_sorter_check (GbRecordSorter *sorter, GError **error);
