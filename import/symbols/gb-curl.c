#include "import/symbols/gb-curl.h"

#include <gmodule.h>

#include "config.h"

#define LOAD(name) is_whole = is_whole && g_module_symbol (module, "curl_" #name, (gpointer *) &curl.name);

static gpointer
load (gpointer data)
{
  static GbCurl curl;
  GModule *module = g_module_open (GB_CURL_LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean is_whole = module != NULL;

  GB_CURL_FUNCTIONS (LOAD)
  return is_whole ? &curl : NULL;
}

const GbCurl *
gb_curl_load (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, load, NULL);
}
