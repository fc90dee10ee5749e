/* Lists and sorts the rows of the nodes that hold rows. Only the cells that they sort by are read. */
#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/pivot/gb-order.h"
#include "model/pivot/gb-pivot-private.h"

/* The part of the arrays that one node fills. */
typedef struct
{
  gsize first;
  guint32 count;
  guint32 capacity;
} List;

typedef struct
{
  const GbPivot *pivot;
  const GArray *fields;
  List *lists;
  guint n_lists;
  gsize n_rows;
  guint32 *rows;
  gint64 *cells; /* n_rows for each field */
  GCancellable *cancellable;
  guint n_columns; /* one more than the fields, if rows that tie go by their time */
} Listing;

static gint64 *
get_cells (const Listing *listing, const List *list, guint field)
{
  return listing->cells + field * listing->n_rows + list->first;
}

static void
sort_by_time (const Listing *listing, const List *list, guint32 *places, guint32 count)
{
  const gint64 *times = get_cells (listing, list, listing->fields->len);
  g_autofree guint64 *keys = gb_platform_new_array (count, sizeof (guint64));

  for (guint32 i = 0; i < count; i++)
    keys[i] = gb_sort_key_signed (times[i]);
  gb_sort_by_key_until (keys, places, count, listing->cancellable);
}

/* Leaves the rows that the pivot lists, in order. Their cells follow only if @goes_on. */
static void
sort_list (const Listing *listing, List *list, gboolean goes_on)
{
  const guint32 count = list->count;

  list->count = MIN (count, listing->pivot->most_listed);
  if (listing->n_columns == 0 || count < 2)
    return;

  g_autofree guint32 *places = gb_platform_new_array (count, sizeof (guint32));
  guint32 *rows = listing->rows + list->first;

  for (guint32 i = 0; i < count; i++)
    places[i] = i;
  /* Each sort is stable, so the least important goes first. */
  if (listing->n_columns > listing->fields->len)
    sort_by_time (listing, list, places, count);
  for (guint i = listing->fields->len; i-- > 0;)
    gb_order_cells (listing->pivot, g_array_index (listing->fields, guint, i), get_cells (listing, list, i),
                    places, count, listing->cancellable);
  for (guint field = 0; goes_on && field < listing->n_columns; field++)
    {
      gint64 *cells = get_cells (listing, list, field);
      g_autofree gint64 *before = g_memdup2 (cells, count * sizeof (gint64));

      for (guint32 i = 0; i < list->count; i++)
        cells[i] = before[places[i]];
    }
  for (guint32 i = 0; i < list->count; i++)
    places[i] = rows[places[i]];
  memcpy (rows, places, list->count * sizeof (guint32));
}

static gboolean
add_block (const GbBlock *block, gpointer user_data)
{
  const Listing *listing = user_data;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      List *list = &listing->lists[block->labels[i] - 1];

      if (list->count == list->capacity)
        sort_list (listing, list, TRUE);
      for (guint field = 0; field < listing->n_columns; field++)
        get_cells (listing, list, field)[list->count] = block->cells[field][i];
      listing->rows[list->first + list->count++] = block->rows[i];
    }
  return listing->n_columns > 0 || listing->n_lists > 1 ||
         listing->lists[0].count < listing->pivot->most_listed;
}

static gboolean
finish_list (guint index, guint thread, gpointer data)
{
  const Listing *listing = data;

  sort_list (listing, &listing->lists[index], FALSE);
  return !g_cancellable_is_cancelled (listing->cancellable);
}

gboolean
gb_pivot_list_rows (GbPivot *pivot, const GPtrArray *holders, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) fields = gb_order_list_fields (&pivot->layout);
  g_autofree const GbColumn **columns = g_new (const GbColumn *, fields->len + 1);
  g_autofree List *lists = g_new (List, holders->len);
  Listing listing = { pivot, fields, lists, holders->len, .cancellable = cancellable };
  g_auto (GbLabels) labels = { 0 };
  const GbTable *table = pivot->slice->table;

  /* The rows of a set are stored file by file. Those of a question have an order of their own. */
  listing.n_columns = fields->len + (gb_trace_shows_several_files (pivot->slice->trace) &&
                                     table->start != NULL && table->parameters_help == NULL);
  columns[fields->len] = table->start;

  for (guint i = 0; i < fields->len; i++)
    columns[i] = pivot->layout.fields[g_array_index (fields, guint, i)].column;
  gb_labels_init (&labels, pivot->groups);
  for (guint i = 0; i < holders->len; i++)
    {
      const GbNode *node = holders->pdata[i];

      lists[i] =
        (List){ listing.n_rows, 0, MIN (node->n_rows, 2 * (guint64) pivot->most_listed + GB_CHUNK_ROWS) };
      listing.n_rows += lists[i].capacity;
      gb_node_label_rows (node, &labels, i + 1);
    }

  g_autofree guint32 *rows = listing.rows = gb_platform_new_array (listing.n_rows, sizeof (guint32));
  g_autofree gint64 *cells = gb_platform_new_array (listing.n_rows * listing.n_columns, sizeof (gint64));

  listing.cells = cells;
  if (!gb_pass_read (&(GbPass){ pivot->slice, &labels.labeler, .cancellable = cancellable }, columns,
                     listing.n_columns, add_block, &listing, error))
    return FALSE;
  gb_parallel_for_items (holders->len, listing.n_rows, finish_list, &listing);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  for (guint i = 0; i < holders->len; i++)
    {
      GbNode *node = holders->pdata[i];

      node->rows = rows + lists[i].first;
      node->n_listed = lists[i].count;
      node->is_open = TRUE;
    }
  g_ptr_array_add (pivot->memory, g_steal_pointer (&rows));
  return TRUE;
}
