//! The readings here are those of ansible-core 2.19.

use crate::common::{check, check_fix, consumer};

#[test]
fn its_booleans_and_octal_modes_are_only_hints() {
    check(
        r#"
        - hosts: all
          become: yes
                  ^^^ hint ambiguous-boolean
          vars:
            country: NO
                     ^^ warning ambiguous-boolean
            python_version: 3.10
                            ^^^^ warning lost-text
            api_version: 1.0
            ssh: 22:22
                 ^^^^^ warning ambiguous-number: the number 1342
            password: !vault 010
          tasks:
            - copy: {dest: "{{ path }}", mode: 0644}
                                               ^^^^ hint ambiguous-number
        "#,
    );
}

#[test]
fn a_mode_without_its_zero_is_decimal() {
    check(
        r#"
        - copy: {mode: 644}
                       ^^^ warning decimal-file-mode: the mode 01204
        - copy: {directory_mode: 1777}
                                 ^^^^ warning decimal-file-mode: the mode 03361
        - copy: {mode: 420}
        - copy: {mode: "644"}
        - copy: {mode: u=rw}
        "#,
    );
    check_fix("- copy: {mode: 644}\n- copy: {mode: 1777}", "- copy: {mode: \"0644\"}\n- copy: {mode: \"1777\"}");
}

#[test]
fn recognised_by_content_folder_or_project() {
    for fixture in [
        "- import_playbook: web.yml",
        "- {name: Install, ansible.builtin.package: {}}",
        "all: {children: {}}",
        "--- roles/web/defaults/main.yml\nport: 80",
        "--- defaults/main.yml\nport: 80\n--- tasks/main.yml\n[]",
        "--- group_vars/web/main.yml\nport: 80",
        "--- vars.yml\nport: 80\n--- ansible.cfg",
    ] {
        assert_eq!(consumer(fixture), "ansible", "{fixture}");
    }
    assert_eq!(consumer("--- vars/main.yml\nport: 80"), "yaml");
}

#[test]
fn a_modules_text_argument_gets_what_python_prints() {
    check(
        "
        - hosts: all
          vars:
            copy: {content: yes}
                            ^^^ hint ambiguous-boolean
            log_level: off
                       ^^^ warning ambiguous-boolean
          tasks:
            - lineinfile: {create: yes, line: on}
                                   ^^^ hint ambiguous-boolean
                                              ^^ warning lost-text: gets the text `True`
            - block:
                - ansible.builtin.copy: {content: no}
                                                  ^^ warning lost-text: gets the text `False`
            - command: {argv: [touch, 1.10, 80]}
                                      ^^^^ warning lost-text: gets the text `1.1`
              environment: {A: yes, B: true, C: 2024-01-01}
                               ^^^ warning lost-text
                                       ^^^^ hint lost-text: gets the text `True`
                                                ^^^^^^^^^^ hint ambiguous-timestamp
        ",
    );
    check_fix("- copy: {content: yes, force: yes}", "- copy: {content: \"yes\", force: yes}");
}

#[test]
fn an_inventory_in_ini_format_is_not_yaml() {
    let ini = "# Shop\ngate ansible_port=22\n[web]\nweb[1:3]\n\n[web:vars]\nuser=shop";
    for path in ["hosts.yml", "inventories/live/main.yaml"] {
        check(&format!("--- {path}\n{ini}"));
        assert_eq!(consumer(&format!("--- {path}\n{ini}")), "text");
    }
    assert_eq!(consumer(&format!("--- app.yaml\n{ini}")), "yaml");
    assert_eq!(consumer("--- hosts.yml\n[web]"), "yaml");
    assert_eq!(consumer("--- hosts.yml\nall:\n  hosts:\n[web]"), "ansible");
}
