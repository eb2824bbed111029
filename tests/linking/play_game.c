/* A game that is walked through, in a window. */
#include <ensemble/platform.h>
#include <ensemble/play.h>
#include <ensemble/preset_interactive.h>
#include <stdio.h>

int main(void) {
    ens_report report = {0};
    ens_registry *registry = ens_registry_make(NULL);
    ens_play *play = NULL;
    if (ens_add_interactive_preset(registry, &report)) {
        ens_play_desc desc = {.load = {.path = "level.json", .registry = registry}};
        play = ens_play_make(&desc, &report);
    }
    if (play) {
        printf("in %s\n", ens_sim_player(ens_play_sim(play)).place);
        ens_run_window(ens_play_app(play), NULL, &report);
    }
    for (size_t i = 0; i < report.count; i++) puts(report.problems[i].code);
    int status = report.errors > 0;
    ens_play_free(play);
    ens_registry_free(registry);
    ens_report_free(&report);
    return status;
}
