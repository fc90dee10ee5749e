/* Joins the pieces in which a .NET EventSource logs its manifest. */
#pragma once

#include "model/base/gb-guid.h"

#define GB_MANIFEST_EVENT_ID 0xfffe

typedef struct GbManifestChunks GbManifestChunks;

GbManifestChunks *gb_manifest_chunks_new (void);
void gb_manifest_chunks_free (GbManifestChunks *chunks);

/* FALSE if @payload is no chunk. If it completes a manifest, that is put in @whole. */
gboolean gb_manifest_chunks_add (GbManifestChunks *chunks, const GbGuid *provider, guint32 process_id,
                                 const guint8 *payload, gsize size, GByteArray **whole);
