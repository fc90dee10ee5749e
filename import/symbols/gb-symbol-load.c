#include "import/symbols/gb-symbol-load.h"

/* Most of the time goes to waiting for servers, so this need not follow the number of CPUs. */
#define N_THREADS 6

typedef struct
{
  GPtrArray *modules;
  GbSymbolResolver *resolver;
  GbSymbolListener listener;
  GCancellable *cancellable;
  GMutex lock; /* guards the list, the next index and the listener */
  guint next;
} Load;

static gboolean
take_next (Load *load, guint *index)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&load->lock);

  while (load->next < load->modules->len &&
         gb_code_module_get_state (load->modules->pdata[load->next]) == GB_SYMBOLS_LOADED)
    load->next++;
  if (load->next == load->modules->len || g_cancellable_is_cancelled (load->cancellable))
    return FALSE;
  *index = load->next++;
  if (load->listener.started != NULL)
    load->listener.started (*index, load->listener.user_data);
  return TRUE;
}

static void
put_result (Load *load, guint index, GbModuleSymbols *symbols)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&load->lock);
  g_autoptr (GbCodeModule) before = load->modules->pdata[index];

  g_autoptr (GbCodeModule) after = gb_code_module_with_symbols (before, symbols);

  /* Names that came with a package cannot be found again. */
  load->modules->pdata[index] = gb_code_module_ref (
    gb_code_module_has_names (before) && !gb_code_module_has_names (after) ? before : after);
  if (load->listener.finished != NULL)
    load->listener.finished (index, load->modules->pdata[index], load->listener.user_data);
}

static gpointer
work (gpointer data)
{
  Load *load = data;
  guint index;

  while (take_next (load, &index))
    {
      const GbCodeModule *module = load->modules->pdata[index];
      GbModuleSymbols *symbols =
        load->resolver->resolve (load->resolver, &module->identity, (gconstpointer) module->offsets->data,
                                 module->offsets->len, load->cancellable);

      if (symbols != NULL)
        put_result (load, index, symbols);
    }
  return NULL;
}

void
gb_symbol_load (GPtrArray *modules, const GbSymbolOptions *options, const GbSymbolListener *listener,
                GCancellable *cancellable)
{
  Load load = { modules, gb_symbol_finder_new (options),
                listener != NULL ? *listener : (GbSymbolListener){ 0 }, cancellable };
  GThread *threads[N_THREADS];

  g_mutex_init (&load.lock);
  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("symbols", work, &load);
  for (guint i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
  g_mutex_clear (&load.lock);
  load.resolver->free (load.resolver);
}

gboolean
gb_symbol_load_into (GbTrace *trace, const GbSymbolOptions *options, const GbSymbolListener *listener,
                     GCancellable *cancellable, GError **error)
{
  const GPtrArray *known = gb_trace_get_modules (trace);
  g_autoptr (GPtrArray) modules =
    known != NULL ? gb_code_modules_copy (known) : gb_code_modules_list (gb_trace_get_store (trace), error);

  if (modules == NULL)
    return FALSE;
  gb_symbol_load (modules, options, listener, cancellable);
  gb_trace_set_modules (trace, modules);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
