/* In place of the rest, in a build that lacks the renderer or the widgets' fonts. */
#include "play/play.h"

#include "base/report.h"
#include "play/visit.h"

ens_play *ens_play_make_with(const ens_play_desc *desc, const ens_play_extras *extras,
                             ens_report *report) {
    (void)desc, (void)extras;
    ens_report_error(report, "no-play", NULL,
                     "this build cannot play: it needs the renderer, stb, the font Inter and "
                     "Material Design Icons");
    return NULL;
}

ens_play *ens_play_make(const ens_play_desc *desc, ens_report *report) {
    return ens_play_make_with(desc, NULL, report);
}

void ens_play_free(ens_play *play) {
    (void)play;
}

static bool refuse_to_start(void *user, const ens_services *services, ens_report *report) {
    (void)user, (void)services, (void)report;
    return false;
}

ens_app ens_play_app(ens_play *play) {
    return (ens_app){.start = refuse_to_start, .user = play};
}

bool ens_play_is_world(const ens_play *play) {
    (void)play;
    return false;
}

ens_sim *ens_play_sim(ens_play *play) {
    (void)play;
    return NULL;
}

const ens_report *ens_play_problems(const ens_play *play) {
    (void)play;
    return NULL;
}

ens_company ens_visit_company(ens_visit *visit) {
    return (ens_company){.user = visit};
}

void ens_visit_report(const ens_visit *visit, ens_report *report) {
    (void)visit, (void)report;
}
