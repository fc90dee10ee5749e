#include "model/pivot/gb-row-pages.h"

#define N_PAGES 8
#define FEWEST_LINES 64
#define MOST_CELLS (4 << 20)

typedef struct
{
  guint32 first;
  guint32 count;
  gint64 *cells; /* count for each column */
} Page;

struct GbRowPages
{
  const GbSlice *slice;
  const GbColumn **columns;
  guint n_columns;
  guint32 n_lines;
  GbLineRowsFunc func;
  gconstpointer user_data;

  GMutex lock;         /* not held while reading, as the main thread takes it to draw */
  Page pages[N_PAGES]; /* the first is the only one that may be large */
  guint n_read;
  GError *error;
};

GbRowPages *
gb_row_pages_new (const GbSlice *slice, const GbColumn *const *columns, guint n_columns, guint32 n_lines,
                  GbLineRowsFunc func, gconstpointer user_data)
{
  GbRowPages *pages = g_new (GbRowPages, 1);

  *pages =
    (GbRowPages){ slice,    g_memdup2 (columns, n_columns * sizeof (GbColumn *)), n_columns, n_lines, func,
                  user_data };
  g_mutex_init (&pages->lock);
  return pages;
}

void
gb_row_pages_free (GbRowPages *pages)
{
  for (guint i = 0; i < N_PAGES; i++)
    g_free (pages->pages[i].cells);
  g_mutex_clear (&pages->lock);
  g_clear_error (&pages->error);
  g_free (pages->columns);
  g_free (pages);
}

static gboolean
fill_page (const GbRowPages *pages, Page *page, GError **error)
{
  g_autofree guint32 *rows = g_new (guint32, page->count);

  page->cells = g_new (gint64, (gsize) page->count * pages->n_columns);
  pages->func (page->first, page->count, rows, pages->user_data);
  return gb_slice_read_rows (pages->slice, rows, page->count, pages->columns, pages->n_columns, page->cells,
                             error);
}

static gint64
get_cell (const Page *page, guint32 line, guint column)
{
  return page->cells[(gsize) column * page->count + (line - page->first)];
}

gint64
gb_row_pages_read (GbRowPages *pages, guint32 line, guint column)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pages->lock);

  for (const Page *page = pages->pages; page < pages->pages + N_PAGES; page++)
    if (line - page->first < page->count)
      return get_cell (page, line, column);

  /* Sorted rows lie all over the table, so an export reads all of it for each page, and needs large ones. */
  const gboolean is_export = !g_main_context_is_owner (NULL);
  const guint32 count = is_export ? MAX (MOST_CELLS / pages->n_columns, FEWEST_LINES) : FEWEST_LINES;
  Page page = { is_export ? line : line - line % FEWEST_LINES };
  g_autoptr (GError) error = NULL;

  g_clear_pointer (&locker, g_mutex_locker_free);
  page.count = MIN (count, pages->n_lines - page.first);
  fill_page (pages, &page, &error);
  locker = g_mutex_locker_new (&pages->lock);

  Page *place = &pages->pages[is_export ? 0 : 1 + pages->n_read++ % (N_PAGES - 1)];

  g_free (place->cells);
  *place = page;
  if (pages->error == NULL)
    pages->error = g_steal_pointer (&error);
  return get_cell (place, line, column);
}

gboolean
gb_row_pages_check (GbRowPages *pages, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pages->lock);

  if (pages->error != NULL)
    g_propagate_error (error, g_error_copy (pages->error));
  return pages->error == NULL;
}
