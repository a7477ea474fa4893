# Runs one bundle on each host that has an task, and notes what came of it in a local file.
# A host's name appears in no path and no command: both use its hash.
- hosts: all
  strategy: free
  gather_facts: false
  vars:
    cpbench_key: "{{ inventory_hostname | hash('sha256') }}"
    cpbench_errand: "{{ cpbench_tasks[cpbench_key] }}"
  tasks:
    - when: cpbench_key in cpbench_tasks
      block:
        # Otherwise a host that loses its power would be waited for for hours.
        - name: Add keep-alives to the user's own SSH options
          ansible.builtin.set_fact:
            ansible_ssh_extra_args: >-
              {{ ansible_ssh_extra_args | default(lookup('ansible.builtin.config', 'ssh_extra_args',
              plugin_type='connection', plugin_name='ssh')) }}
              -o ServerAliveInterval=15 -o ServerAliveCountMax=8

        # Unlike other modules, this one asks nothing of the host's Python.
        - name: Run the bundle
          ansible.builtin.script:
            executable: /bin/sh
            cmd: >-
              {{ cpbench_errand.bundle }} {{ cpbench_errand.request }}
              {{ ansible_python_interpreter | default('python3') | quote }}
          environment: "{{ cpbench_environment | default({}) }}"
          register: cpbench_reply
          ignore_errors: true
          ignore_unreachable: true

        - name: Note the reply
          ansible.builtin.copy:
            content: "{{ cpbench_reply | to_json }}"
            dest: "{{ playbook_dir }}/{{ cpbench_key }}.reply"
            mode: "600"
          delegate_to: cpbench-controller
          vars:
            ansible_connection: local
            ansible_python_interpreter: "{{ ansible_playbook_python }}"
            ansible_remote_tmp: "{{ playbook_dir }}/tmp"
